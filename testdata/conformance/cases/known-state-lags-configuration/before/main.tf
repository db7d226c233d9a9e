resource "terraform_data" "fewer" {
  count = 3
  input = count.index
}

resource "terraform_data" "more" {
  count = 1
}

resource "terraform_data" "zero" {
  count = 1
}

resource "terraform_data" "rekeyed" {
  for_each = toset(["a"])
}

resource "terraform_data" "to_count" {
  for_each = toset(["a"])
}

resource "terraform_data" "edited" {
  input = 1
}

module "fewer" {
  source = "./child"
  count  = 2
}

module "more" {
  source   = "./child"
  for_each = toset(["a"])
}
