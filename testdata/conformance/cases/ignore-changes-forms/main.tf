# ignore_changes on whole arguments, map keys, list elements and all: the next plan shows the old value,
# except when the instance is replaced for another reason.
resource "terraform_data" "whole" {
  input = "b"
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "key" {
  input = { a = 2, b = 2 }
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "attribute" {
  input = { a = 2, b = 1 }
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "added" {
  input = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "element" {
  input = [2, 1]
  lifecycle {
    ignore_changes = [input[0]]
  }
}

resource "terraform_data" "all" {
  input            = 2
  triggers_replace = 2
  lifecycle {
    ignore_changes = all
  }
}

resource "terraform_data" "replaced" {
  input            = 2
  triggers_replace = 2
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
  input = 1
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "triggered" {
  input = 2
  lifecycle {
    ignore_changes       = [input]
    replace_triggered_by = [terraform_data.key]
  }
}

resource "null_resource" "key" {
  triggers = { a = 2, b = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "dotted" {
  triggers = { a = 2, b = 1 }
  lifecycle {
    ignore_changes = [triggers.a]
  }
}

resource "null_resource" "added" {
  triggers = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "dropped" {

  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "other" {
  triggers = { a = 2, b = 2 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "random_string" "all" {
  length = 5
  lifecycle {
    ignore_changes = all
  }
}

resource "random_string" "special" {
  length = 4

  lifecycle {
    ignore_changes = [special]
  }
}
