resource "terraform_data" "whole" {
  input = "a"
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "key" {
  input = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "attribute" {
  input = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "added" {
  input = { b = 1 }
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "element" {
  input = [1, 1]
  lifecycle {
    ignore_changes = [input[0]]
  }
}

resource "terraform_data" "all" {
  input            = 1
  triggers_replace = 1
  lifecycle {
    ignore_changes = all
  }
}

resource "terraform_data" "replaced" {
  input            = 1
  triggers_replace = 1
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "impure" {
  input = timestamp()
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "unset" {

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "triggered" {
  input = 1
  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.key]
  }
}

resource "null_resource" "key" {
  triggers = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "dotted" {
  triggers = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [triggers.a]
  }
}

resource "null_resource" "added" {
  triggers = { b = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "dropped" {
  triggers = { a = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "other" {
  triggers = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "random_string" "all" {
  length = 4
  lifecycle {
    ignore_changes = all
  }
}

resource "random_string" "special" {
  length  = 4
  special = false
  lifecycle {
    ignore_changes = [special]
  }
}
