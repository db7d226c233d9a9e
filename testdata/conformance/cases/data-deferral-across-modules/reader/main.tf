data "local_file" "this" {
  filename = "f.txt"
}

output "id" {
  value = data.local_file.this.id
}
