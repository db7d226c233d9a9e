resource "terraform_data" "object_other" {
  input = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "object_dot" {
  input = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "object_dot_added" {
  input = { b = 1 }
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "object_deep" {
  input = { a = { x = 1 }, b = 1 }
  lifecycle {
    ignore_changes = [input["a"]["x"]]
  }
}

resource "terraform_data" "object_inner" {
  input = { a = { x = 1, y = 1 }, b = 1 }
  lifecycle {
    ignore_changes = [input.a["x"]]
  }
}

resource "terraform_data" "map_key" {
  input = tomap({ a = 1, b = 1 })
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "map_dot" {
  input = tomap({ a = 1 })
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "map_deep" {
  input = tomap({ a = { x = 1, y = 1 } })
  lifecycle {
    ignore_changes = [input["a"].x]
  }
}

resource "terraform_data" "list_longer" {
  input = tolist([1])
  lifecycle {
    ignore_changes = [input[0], input[1]]
  }
}

resource "terraform_data" "was_unset" {

  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "null_resource" "unknown" {
  triggers = { a = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "unknown_value" {
  triggers = { a = timestamp() }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "was_unset" {

  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "replaced" {
  triggers = { a = 1, b = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}
