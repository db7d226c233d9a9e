resource "terraform_data" "changed" {
  input = { a = 1 }
}

resource "terraform_data" "cleared" {
  input = 1
}

resource "terraform_data" "filled" {

}

resource "terraform_data" "retyped" {
  input = ["a"]
}

resource "terraform_data" "hidden" {
  input = "a"
}

resource "terraform_data" "revealed" {
  input = sensitive("a")
}

resource "terraform_data" "secret" {
  input = { a = sensitive("a"), b = 1 }
}

resource "terraform_data" "follower" {
  input = terraform_data.changed.output.a
}

resource "terraform_data" "replaced" {
  input            = 1
  triggers_replace = [terraform_data.changed.output.a]
}

resource "terraform_data" "typed_null" {
  input = tostring(null)
}

resource "terraform_data" "now_typed" {
  input = null
}

resource "terraform_data" "trigger_cleared" {
  triggers_replace = 1
}

resource "terraform_data" "set" {
  input            = toset(["b", "a"])
  triggers_replace = tomap({ a = 1 })
}
