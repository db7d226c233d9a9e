# A null_resource moved to terraform_data keeps its id, and its triggers become an object.
# A resource that gains count while its module moves gets no implicit move.
resource "null_resource" "steady" {}

resource "terraform_data" "new" {
  triggers_replace = { a = "1" }
}

moved {
  from = null_resource.old
  to   = terraform_data.new
}

moved {
  from = module.old
  to   = module.new
}

module "new" {
  source = "./child"
}
