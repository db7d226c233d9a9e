resource "terraform_data" "first" {}

resource "terraform_data" "inward" {}

resource "terraform_data" "gains_count" {}

resource "terraform_data" "loses_count" {
  count = 2
}

resource "terraform_data" "gains_keys" {}

resource "terraform_data" "picked" {
  for_each = toset(["a", "b"])
}

resource "terraform_data" "single" {}

module "host" {
  source = "./host"
}

module "old" {
  source = "./child"
  count  = 2
}

module "keyed" {
  source = "./child"
}

module "counted" {
  source = "./child"
}
