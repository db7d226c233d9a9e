# ignore_changes below an argument: a key in brackets works on a map but takes in the whole of an object,
# and a name after a dot works on an object but not on a map.
resource "terraform_data" "object_other" {
  input = { a = 1, b = 2 }
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "object_dot" {
  input = { a = 2, b = 2 }
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "object_dot_added" {
  input = { a = 2, b = 1 }
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "object_deep" {
  input = { a = { x = 2 }, b = 2 }
  lifecycle {
    ignore_changes = [input["a"]["x"]]
  }
}

resource "terraform_data" "object_inner" {
  input = { a = { x = 2, y = 2 }, b = 2 }
  lifecycle {
    ignore_changes = [input.a["x"]]
  }
}

resource "terraform_data" "map_key" {
  input = tomap({ a = 2, b = 2 })
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "terraform_data" "map_dot" {
  input = tomap({ a = 2 })
  lifecycle {
    ignore_changes = [input.a]
  }
}

resource "terraform_data" "map_deep" {
  input = tomap({ a = { x = 2, y = 2 } })
  lifecycle {
    ignore_changes = [input["a"].x]
  }
}

resource "terraform_data" "list_longer" {
  input = tolist([2, 3])
  lifecycle {
    ignore_changes = [input[0], input[1]]
  }
}

resource "terraform_data" "was_unset" {
  input = { a = 1 }
  lifecycle {
    ignore_changes = [input["a"]]
  }
}

resource "null_resource" "unknown" {
  triggers = { (terraform_data.map_dot.output.a) = 1 }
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
  triggers = { a = 1 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}

resource "null_resource" "replaced" {
  triggers = { a = 2, b = 2 }
  lifecycle {
    ignore_changes = [triggers["a"]]
  }
}
