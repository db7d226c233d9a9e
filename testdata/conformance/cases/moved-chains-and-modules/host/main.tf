resource "terraform_data" "inward" {}

output "id" {
  value = terraform_data.inward.id
}
