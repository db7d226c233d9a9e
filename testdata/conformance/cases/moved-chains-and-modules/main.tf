# moved blocks in a chain, into and out of modules, between module calls and their instances,
# and the implicit moves that come with adding or removing count.
resource "terraform_data" "third" {}

resource "terraform_data" "outward" {}

resource "terraform_data" "gains_count" {
  count = 2
}

resource "terraform_data" "loses_count" {}

resource "terraform_data" "gains_keys" {
  for_each = toset(["a"])
}

resource "terraform_data" "picked" {}

resource "terraform_data" "many" {
  count = 2
}

module "host" {
  source = "./host"
}

module "new" {
  source = "./child"
  count  = 2
}

module "keyed" {
  source   = "./child"
  for_each = toset(["a", "b"])
}

module "counted" {
  source = "./child"
  count  = 1
}

moved {
  from = terraform_data.second
  to   = terraform_data.third
}

moved {
  from = terraform_data.first
  to   = terraform_data.second
}

moved {
  from = terraform_data.inward
  to   = module.host.terraform_data.inward
}

moved {
  from = module.host.terraform_data.outward
  to   = terraform_data.outward
}

moved {
  from = terraform_data.picked["b"]
  to   = terraform_data.picked
}

moved {
  from = terraform_data.single
  to   = terraform_data.many
}

moved {
  from = module.old
  to   = module.new
}

moved {
  from = module.keyed
  to   = module.keyed["a"]
}
