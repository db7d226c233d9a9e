# Terraform evaluates an error_message even when its condition holds,
# so a null or a list in the template fails the plan.
variable "name" {
  default = null
  validation {
    condition     = var.name != ""
    error_message = "Got ${var.name}."
  }
}

variable "zones" {
  default = ["a"]
}

resource "terraform_data" "this" {
  lifecycle {
    precondition {
      condition     = length(var.zones) > 0
      error_message = var.zones
    }
  }
}

output "zones" {
  value = var.zones
  precondition {
    condition     = length(var.zones) > 0
    error_message = "Got ${var.zones}."
  }
}
