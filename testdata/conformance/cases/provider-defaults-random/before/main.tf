resource "random_pet" "this" {}

resource "random_string" "this" {
  length = 4
}

resource "random_string" "letters" {
  length  = 4
  numeric = false
}

resource "random_password" "this" {
  length = 4
}

resource "random_id" "this" {
  byte_length = 2
  prefix      = "p-"
  keepers     = { a = "x", b = random_pet.this.id }
}

resource "random_integer" "this" {
  min = 1
  max = 5
}

resource "random_shuffle" "this" {
  input        = ["a", "b"]
  result_count = 1
}
