variable "round" {
  type    = number
  default = 1
}
variable "zones" {
  type    = set(string)
  default = ["b", "a"]
}
variable "token" {
  default   = "hunter2"
  sensitive = true
}

resource "terraform_data" "typed" {
  input = { zones = var.zones, ports = tolist([80, 443]), tags = tomap({ env = "dev" }), token = var.token, pair = ["x", var.token], none = tostring(null) }
}
resource "terraform_data" "updated" {
  input = { round = var.round, other = terraform_data.replaced.id, ids = ["fixed", terraform_data.replaced.id] }
}
resource "terraform_data" "replaced" {
  triggers_replace = var.round
}
resource "terraform_data" "shrinking" {
  count = 3 - var.round
}
resource "random_password" "growing" {
  count   = var.round
  length  = 8
  keepers = { token = var.token, plain = "p" }
}
resource "random_shuffle" "zones" {
  for_each = var.round == 1 ? toset([]) : var.zones
  input    = [each.key, terraform_data.replaced.id]
}
data "local_file" "now" {
  filename = "note.txt"
}
data "local_file" "later" {
  filename   = "note.txt"
  depends_on = [terraform_data.replaced]
}
module "child" {
  source   = "./child"
  for_each = toset(["a.b", "q\"${"$"}{x}"])
}

output "zones" {
  value = var.zones
}
output "token" {
  value     = var.token
  sensitive = true
}
