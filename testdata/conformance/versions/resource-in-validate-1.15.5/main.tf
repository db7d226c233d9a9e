resource "terraform_data" "one" {}

locals {
  missing = [for item in [terraform_data.one] : item.nope]
}
