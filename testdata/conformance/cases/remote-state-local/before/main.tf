resource "terraform_data" "seed" {
  input = 1
}

data "terraform_remote_state" "now" {
  backend  = "local"
  config   = { path = "other.json" }
  defaults = { extra = 1, names = [] }
}

data "terraform_remote_state" "late" {
  backend    = "local"
  config     = { path = "other.json" }
  depends_on = [terraform_data.seed]
}
