# Modules with count and for_each inside each other, some without instances,
# with typed outputs and values that are unknown at plan.
resource "terraform_data" "seed" {}

module "outer" {
  source   = "./outer"
  for_each = { a = 2, b = 0 }
  size     = each.value
  id       = terraform_data.seed.id
}

module "none" {
  source = "./outer"
  count  = 0
  size   = 1
  id     = "x"
}

module "no_keys" {
  source   = "./outer"
  for_each = {}
  size     = 1
  id       = "x"
}

module "silent" {
  source = "./silent"
  count  = 2
}

module "quiet" {
  source = "./silent"
}
