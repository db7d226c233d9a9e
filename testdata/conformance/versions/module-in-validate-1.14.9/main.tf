module "child" {
  source = "./child"
}

locals {
  sixth = [for name, value in module.child : name][5]
}
