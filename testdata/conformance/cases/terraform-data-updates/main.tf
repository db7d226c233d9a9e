# What the next plan keeps of a terraform_data whose input changes, loses its value,
# changes only its type or its sensitivity, or becomes unknown.
resource "terraform_data" "changed" {
  input = { a = 2, b = ["x"] }
}

resource "terraform_data" "cleared" {

}

resource "terraform_data" "filled" {
  input = 1
}

resource "terraform_data" "retyped" {
  input = tolist(["a"])
}

resource "terraform_data" "hidden" {
  input = sensitive("a")
}

resource "terraform_data" "revealed" {
  input = "a"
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
  input = tostring(null)
}

resource "terraform_data" "trigger_cleared" {

}

resource "terraform_data" "set" {
  input            = toset(["b", "a"])
  triggers_replace = tomap({ a = 1 })
}
