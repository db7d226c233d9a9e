# The arguments that the random provider fills in at plan, which its schema does not show,
# and the results that it leaves unknown.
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

resource "random_uuid" "this" {}

resource "random_bytes" "this" {
  length = 2
}

resource "null_resource" "this" {
  triggers = { a = 1, b = "p-${random_pet.this.id}", c = null }
}
