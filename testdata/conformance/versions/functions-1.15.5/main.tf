variable "u" { type = string }
variable "flag" { type = bool }
variable "anything" { type = any }
variable "names" { type = list(string) }

locals {
  template = "$${v}"
}
