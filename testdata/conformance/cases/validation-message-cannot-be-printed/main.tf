# A failed validation whose message is sensitive, ephemeral or unknown
# gives an error at the message too.
resource "terraform_data" "seed" {}

variable "password" {
  default   = "x"
  sensitive = true
  validation {
    condition     = length(var.password) > 8
    error_message = "Got ${var.password}."
  }
}

variable "token" {
  default   = "x"
  ephemeral = true
  validation {
    condition     = length(var.token) > 8
    error_message = "Got ${var.token}."
  }
}

variable "size" {
  default = 0
  validation {
    condition     = var.size > 0
    error_message = "Too small for ${terraform_data.seed.id}."
  }
}
