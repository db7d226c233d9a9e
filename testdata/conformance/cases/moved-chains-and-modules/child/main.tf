resource "terraform_data" "after" {}

moved {
  from = terraform_data.before
  to   = terraform_data.after
}

output "id" {
  value = terraform_data.after.id
}
