# Changes that make the null, random and local providers replace an object, and look-alikes that do not:
# a null keeper, an empty map, a default written out, an argument taken away.
resource "null_resource" "changed" {
  triggers = { a = 2 }
}

resource "null_resource" "converted" {
  triggers = { a = "1" }
}

resource "null_resource" "emptied" {
  triggers = {}
}

resource "null_resource" "null_entry" {
  triggers = { a = 1, b = null }
}

resource "null_resource" "entry_dropped" {
  triggers = { a = 1 }
}

resource "null_resource" "entry_nulled" {
  triggers = { a = null, b = 1 }
}

resource "null_resource" "blank" {
  triggers = { a = null }
}

resource "null_resource" "json" {
  triggers = { a = "[1, 2]" }
}

resource "null_resource" "cleared" {

}

resource "random_id" "keeper" {
  byte_length = 2
  keepers     = { a = 2 }
}

resource "random_id" "null_keeper" {
  byte_length = 2
  keepers     = { a = null }
}

resource "random_id" "empty_keepers" {
  byte_length = 2
  keepers     = {}
}

resource "random_id" "cleared" {
  byte_length = 2
}

resource "random_id" "prefix" {
  byte_length = 2
}

resource "random_pet" "spelled_out" {
  length = 2
}

resource "random_pet" "reset" {

}

resource "random_string" "longer" {
  length = 5
}

resource "random_integer" "wider" {
  min = 1
  max = 6
}

resource "local_file" "mode" {
  filename        = "out.txt"
  content         = "a"
  file_permission = "0644"
}
