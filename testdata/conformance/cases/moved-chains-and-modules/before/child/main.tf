resource "terraform_data" "before" {}

output "id" {
  value = terraform_data.before.id
}
