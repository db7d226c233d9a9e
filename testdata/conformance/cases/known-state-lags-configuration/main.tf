# The console reads the state alone: counts that were lowered or raised, keys that changed,
# arguments that were edited and blocks that are new.
resource "terraform_data" "fewer" {
  count = 1
  input = count.index
}

resource "terraform_data" "more" {
  count = 3
}

resource "terraform_data" "zero" {
  count = 0
}

resource "terraform_data" "rekeyed" {
  for_each = toset(["b"])
}

resource "terraform_data" "to_count" {
  count = 1
}

resource "terraform_data" "edited" {
  input = 2
}

resource "terraform_data" "new" {
  input = 1
}

data "local_file" "new" {
  filename   = "f.txt"
  depends_on = [terraform_data.new]
}

module "fewer" {
  source = "./child"
  count  = 1
}

module "more" {
  source   = "./child"
  for_each = toset(["a", "b"])
}

module "new" {
  source = "./child"
}
