resource "terraform_data" "this" {
  count = 1
}

resource "terraform_data" "single" {}

output "ids" {
  value = terraform_data.this[*].id
}

output "id" {
  value = terraform_data.single.id
}
