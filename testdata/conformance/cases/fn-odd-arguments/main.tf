variable "u" { type = string }
variable "un" { type = number }
variable "ub" { type = bool }
variable "ul" { type = list(string) }
variable "us" { type = set(string) }
variable "um" { type = map(string) }
variable "uo" { type = object({ a = string, b = number }) }
variable "ut" { type = tuple([string, number]) }
variable "ua" { type = any }
variable "nl" {
  type    = list(string)
  default = null
}
variable "nm" {
  type    = map(string)
  default = null
}
variable "es" {
  type      = string
  default   = "eph"
  ephemeral = true
}
variable "el" {
  type      = list(string)
  default   = ["e", "f"]
  ephemeral = true
}
locals {
  t = {
    greet  = "Hi $${who}"
    v      = "$${v}"
    plain  = "plain"
    bad    = "$${"
    core   = "$${core::upper(v)}"
    exists = "$${fileexists(\"a\")}"
    try    = "$${try(nope, 1)}"
  }
}
terraform {
  required_providers {
    terraform = { source = "terraform.io/builtin/terraform" }
  }
}
