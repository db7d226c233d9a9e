resource "null_resource" "changed" {
  triggers = { a = 1 }
}

resource "null_resource" "converted" {
  triggers = { a = 1 }
}

resource "null_resource" "emptied" {

}

resource "null_resource" "null_entry" {
  triggers = { a = 1 }
}

resource "null_resource" "entry_dropped" {
  triggers = { a = 1, b = 2 }
}

resource "null_resource" "entry_nulled" {
  triggers = { a = 1, b = null }
}

resource "null_resource" "blank" {
  triggers = { a = "" }
}

resource "null_resource" "json" {
  triggers = { a = "[1,2]" }
}

resource "null_resource" "cleared" {
  triggers = { a = 1 }
}

resource "random_id" "keeper" {
  byte_length = 2
  keepers     = { a = 1 }
}

resource "random_id" "null_keeper" {
  byte_length = 2
}

resource "random_id" "empty_keepers" {
  byte_length = 2
}

resource "random_id" "cleared" {
  byte_length = 2
  keepers     = { a = 1 }
}

resource "random_id" "prefix" {
  byte_length = 2
  prefix      = "p"
}

resource "random_pet" "spelled_out" {

}

resource "random_pet" "reset" {
  length = 3
}

resource "random_string" "longer" {
  length = 4
}

resource "random_integer" "wider" {
  min = 1
  max = 5
}

resource "local_file" "mode" {
  filename = "out.txt"
  content  = "a"
}
