# A removed block for a resource that is still declared fails the plan,
# with the error at the declaration.
resource "terraform_data" "this" {}

removed {
  from = terraform_data.this
}
