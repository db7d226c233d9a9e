resource "terraform_data" "fewer" {
  count = 2
}

resource "terraform_data" "gone" {
  count = 1
}

resource "terraform_data" "old" {}

module "shrunk" {
  source = "./child"
}

module "fewer" {
  source = "./plain"
  count  = 2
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
  depends_on = [terraform_data.old]
}

data "local_file" "shrunk" {
  filename   = "f.txt"
  depends_on = [module.shrunk]
}

data "local_file" "fewer_modules" {
  filename   = "f.txt"
  depends_on = [module.fewer]
}
