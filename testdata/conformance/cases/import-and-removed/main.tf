# Imported instances exist before apply, so nothing waits for them and a count may use their ids.
# A removed block destroys an object without touching the rest.
removed {
  from = terraform_data.old
  lifecycle {
    destroy = true
  }
}

import {
  to = terraform_data.one
  id = "one"
}

import {
  for_each = { a = "x", b = "y" }
  to       = terraform_data.many[each.key]
  id       = each.value
}

resource "terraform_data" "one" {}

resource "terraform_data" "many" {
  for_each = toset(["a", "b", "c"])
}

resource "terraform_data" "sized" {
  count = length(terraform_data.one.id)
}

import {
  to = terraform_data.changed
  id = "two"
}

resource "terraform_data" "changed" {
  input = 1
}

import {
  to = terraform_data.replaced
  id = "three"
}

resource "terraform_data" "replaced" {
  triggers_replace = 1
}

import {
  to = random_integer.this
  id = "3,1,5"
}

resource "random_integer" "this" {
  min = 1
  max = 5
}
