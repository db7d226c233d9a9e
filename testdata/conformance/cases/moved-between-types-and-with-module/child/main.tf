resource "terraform_data" "this" {
  count = 1
}

output "ids" {
  value = terraform_data.this[*].id
}
