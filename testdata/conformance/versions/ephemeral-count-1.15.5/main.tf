variable "copies" {
  type      = number
  default   = 1
  ephemeral = true
}

resource "terraform_data" "copy" {
  count = var.copies
}
