# An argument that becomes sensitive or stops being so, with and without another change,
# and a default that stands in for a sensitive null.
resource "terraform_data" "hidden" {
  input = sensitive("a")
}

resource "terraform_data" "revealed" {
  input = "a"
}

resource "terraform_data" "revealed_changed" {
  input = "b"
}

resource "terraform_data" "steady" {
  input = sensitive("a")
}

resource "terraform_data" "secret_changed" {
  input = sensitive("b")
}

resource "terraform_data" "ignored" {
  input = "b"
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "ignored_hidden" {
  input = sensitive("b")
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "follower" {
  lifecycle {
    replace_triggered_by = [terraform_data.hidden]
  }
}

resource "null_resource" "revealed" {
  triggers = { a = "a" }
}

resource "null_resource" "whole" {
  triggers = sensitive({ a = "b" })
}

data "local_file" "hidden" {
  filename   = "f.txt"
  depends_on = [terraform_data.hidden]
}

data "local_file" "revealed" {
  filename   = "f.txt"
  depends_on = [terraform_data.revealed]
}

data "local_file" "steady" {
  filename   = "f.txt"
  depends_on = [terraform_data.steady]
}

data "local_file" "named" {
  filename = "f.txt"
}
