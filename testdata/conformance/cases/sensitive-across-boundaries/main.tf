# Sensitivity through module variables, outputs, for_each values, resources and the state,
# for whole values and for single members.
variable "secret" {
  default   = "s"
  sensitive = true
}

module "child" {
  source = "./child"
  plain  = { a = var.secret, b = "x" }
  hidden = "h"
  typed  = { a = var.secret }
  listed = [var.secret, "x"]
}

module "many" {
  source = "./child"
  count  = 1
  plain  = 1
  hidden = null
  typed  = sensitive({})
  listed = sensitive(null)
}

resource "random_password" "this" {
  length = 4
}

resource "terraform_data" "keyed" {
  for_each = { a = var.secret }
  input    = each.value
}

resource "null_resource" "this" {
  triggers = { a = var.secret, b = "x", c = random_password.this.result }
}

data "local_file" "secret" {
  filename = sensitive("f.txt")
}

data "local_sensitive_file" "this" {
  filename = "f.txt"
}

output "fine" {
  value = [length(random_password.this[*]), null_resource.this.id, nonsensitive(var.secret), keys(terraform_data.keyed)]
}
