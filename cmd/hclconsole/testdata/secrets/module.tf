# The test declares the variables. Each use below either stores a secret or fails on one.
locals {
  parsed     = tonumber(var.text)
  indexed    = var.keyed.absent
  duplicated = { for value in [var.token, var.token] : value => 1 }
  rendered   = templatestring(var.text, var.keyed.absent)
}
resource "terraform_data" "stored" {
  input            = [var.text, var.keyed, var.dropped]
  triggers_replace = var.keyed
}
resource "terraform_data" "keyed" { for_each = var.keyed }
resource "terraform_data" "counted" { count = var.text }
resource "terraform_data" "ephemeral" { input = var.token }
resource "terraform_data" "guarded" {
  lifecycle {
    precondition {
      condition     = var.text == ""
      error_message = "Not ${var.text}."
    }
  }
}
resource "aws_vpc" "mistyped" { enable_dns_support = var.text }
resource "aws_vpc" "imported" {}
import {
  to = aws_vpc.imported
  id = var.text
}
check "empty" {
  assert {
    condition     = alltrue([for key, value in var.keyed : key == value])
    error_message = "Not ${var.token}."
  }
}
output "unmarked" { value = var.text }
output "marked" {
  value     = var.keyed
  sensitive = true
}
