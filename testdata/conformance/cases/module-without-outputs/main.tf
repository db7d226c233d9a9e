# A repeated module that has no outputs is a list or a map of empty objects,
# where one with outputs is a tuple or an object.
module "counted" {
  source = "./silent"
  count  = 2
}

module "none" {
  source = "./silent"
  count  = 0
}

module "keyed" {
  source   = "./silent"
  for_each = toset(["a"])
}

module "no_keys" {
  source   = "./silent"
  for_each = {}
}
