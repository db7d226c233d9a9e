variable "value" {}

resource "terraform_data" "this" {
  input = var.value
}

data "local_file" "own" {
  filename   = "f.txt"
  depends_on = [terraform_data.this]
}

output "constant" {
  value = "f.txt"
}

output "own" {
  value = data.local_file.own.id
}
