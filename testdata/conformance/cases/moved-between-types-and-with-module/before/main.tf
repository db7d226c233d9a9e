resource "null_resource" "steady" {}

resource "null_resource" "old" {
  triggers = { a = 1 }
}

module "old" {
  source = "./child"
}
