resource "terraform_data" "hidden" {
  input = "a"
}

resource "terraform_data" "revealed" {
  input = sensitive("a")
}

resource "terraform_data" "revealed_changed" {
  input = sensitive("a")
}

resource "terraform_data" "steady" {
  input = sensitive("a")
}

resource "terraform_data" "secret_changed" {
  input = sensitive("a")
}

resource "terraform_data" "ignored" {
  input = sensitive("a")
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "ignored_hidden" {
  input = "a"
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
  triggers = { a = sensitive("a") }
}

resource "null_resource" "whole" {
  triggers = sensitive({ a = "a" })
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
  filename = sensitive("f.txt")
}
