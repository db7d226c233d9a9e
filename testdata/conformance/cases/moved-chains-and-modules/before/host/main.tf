resource "terraform_data" "outward" {}

output "id" {
  value = terraform_data.outward.id
}
