# Two moved blocks with one origin, or with one destination, fail the plan
# and pass the validate pass.
resource "terraform_data" "left" {}

resource "terraform_data" "right" {}

resource "terraform_data" "joined" {}

moved {
  from = terraform_data.old
  to   = terraform_data.left
}

moved {
  from = terraform_data.old
  to   = terraform_data.right
}

moved {
  from = terraform_data.one
  to   = terraform_data.joined
}

moved {
  from = terraform_data.two
  to   = terraform_data.joined
}
