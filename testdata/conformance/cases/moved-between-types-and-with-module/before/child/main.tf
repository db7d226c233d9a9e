resource "terraform_data" "this" {}

output "ids" {
  value = terraform_data.this[*].id
}
