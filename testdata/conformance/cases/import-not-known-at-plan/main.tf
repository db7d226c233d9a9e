# An import's id and for_each must be known at plan,
# and its id cannot be null.
variable "id" {
  default = null
}

resource "terraform_data" "seed" {}

resource "terraform_data" "unknown_id" {}

resource "terraform_data" "null_id" {}

resource "terraform_data" "unknown_keys" {
  count = 1
}

import {
  to = terraform_data.unknown_id
  id = terraform_data.seed.id
}

import {
  to = terraform_data.null_id
  id = var.id
}

import {
  for_each = compact([terraform_data.seed.id])
  to       = terraform_data.unknown_keys[0]
  id       = each.value
}
