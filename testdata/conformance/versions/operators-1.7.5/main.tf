variable "u" { type = string }
variable "flag" { type = bool }

variable "absent" {
  type    = object({ size = number })
  default = null
}
