variable "plain" {}

variable "hidden" {
  sensitive = true
}

variable "typed" {
  type = object({ a = optional(string, "d"), b = optional(number, 1) })
}

variable "listed" {
  type     = set(string)
  default  = []
  nullable = false
}

output "plain" {
  value = var.plain
}

output "hidden" {
  value = var.hidden
}

output "typed" {
  value = var.typed
}

output "listed" {
  value = var.listed
}

output "marked" {
  value     = { a = 1 }
  sensitive = true
}
