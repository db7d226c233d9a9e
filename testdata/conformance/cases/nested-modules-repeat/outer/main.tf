variable "size" {}

variable "id" {}

module "inner" {
  source = "./inner"
  count  = var.size
  name   = "${count.index}-${var.id}"
}

output "inner" {
  value = module.inner
}

output "names" {
  type  = list(string)
  value = module.inner[*].name
}

output "shaped" {
  type  = object({ a = string, b = optional(number, 2) })
  value = { a = 1 }
}
