# Objects that are only to be destroyed: a lowered count, a block gone from a module,
# a module instance that is gone, and a resource that is merely moved.
resource "terraform_data" "fewer" {
  count = 1
}

resource "terraform_data" "gone" {
  count = 0
}

resource "terraform_data" "new" {}

moved {
  from = terraform_data.old
  to   = terraform_data.new
}

module "shrunk" {
  source = "./child"
}

module "fewer" {
  source = "./plain"
  count  = 1
}

data "local_file" "fewer" {
  filename   = "f.txt"
  depends_on = [terraform_data.fewer]
}

data "local_file" "gone" {
  filename   = "f.txt"
  depends_on = [terraform_data.gone]
}

data "local_file" "moved" {
  filename   = "f.txt"
  depends_on = [terraform_data.new]
}

data "local_file" "shrunk" {
  filename   = "f.txt"
  depends_on = [module.shrunk]
}

data "local_file" "fewer_modules" {
  filename   = "f.txt"
  depends_on = [module.fewer]
}
