# Faults that the validate pass lets through: count.index in a module call without count,
# a count that refers to its own block, an undeclared trigger and an ephemeral output in an argument.
module "uncounted" {
  source = "./child"
  value  = count.index
}

module "plain" {
  source = "./child"
  value  = 1
}

resource "terraform_data" "itself" {
  count = length(terraform_data.itself)
}

resource "terraform_data" "triggered" {
  lifecycle {
    replace_triggered_by = [terraform_data.undeclared]
  }
}

resource "terraform_data" "stored" {
  input = module.plain.token
}
