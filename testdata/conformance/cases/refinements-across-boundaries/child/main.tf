variable "untyped" {}

variable "typed" {
  type = string
}

variable "strict" {
  type     = string
  nullable = false
  default  = "d"
}

variable "shaped" {
  type = object({ a = optional(string, "d"), b = optional(string, "d") })
}

variable "listed" {
  type = list(string)
}

output "facts" {
  value = [var.untyped != null, startswith(var.typed, "p-"), var.strict != null, var.shaped, length(var.listed) > 0]
}

output "name" {
  value = var.typed
}
