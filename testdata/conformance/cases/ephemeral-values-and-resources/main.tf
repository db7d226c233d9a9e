# Ephemeral variables, outputs and resources: the mark travels through locals and modules,
# an output declared ephemeral adds it, and ephemeralasnull takes it off.
variable "token" {
  default   = "t"
  ephemeral = true
}

ephemeral "random_password" "this" {
  length = 8
}

module "child" {
  source = "./child"
  token  = var.token
  plain  = "p"
}

module "generated" {
  source = "./child"
  token  = ephemeral.random_password.this.result
  plain  = "p"
}

locals {
  mixed = { a = var.token, b = 1 }
}

resource "terraform_data" "this" {
  input = ephemeralasnull(local.mixed)
}
