# What is known about an unknown string survives locals, module variables, outputs and terraform_data.input,
# and is lost in try, in terraform_data.output and in a provider's resource.
resource "terraform_data" "seed" {}

resource "random_id" "seed" {
  byte_length = 2
}

locals {
  name  = "p-${random_id.seed.hex}"
  maybe = random_id.seed.hex == "" ? ["a"] : ["a", "b"]
}

module "child" {
  source  = "./child"
  untyped = local.name
  typed   = local.name
  strict  = random_id.seed.hex
  shaped  = { a = random_id.seed.hex }
  listed  = tolist(local.maybe)
}

resource "terraform_data" "this" {
  input = local.name
}

resource "null_resource" "this" {
  triggers = { a = local.name }
}

resource "terraform_data" "keyed" {
  for_each = { a = local.name }
  input    = each.value != ""
}

data "local_file" "late" {
  filename = "f${substr(local.name, 0, 0)}.txt"
}
