# replace_triggered_by with whole resources, instances and attributes that are updated,
# replaced, created, destroyed or left alone.
resource "terraform_data" "updated" {
  input = 2
}

resource "terraform_data" "replaced" {
  input            = 1
  triggers_replace = 2
}

resource "terraform_data" "steady" {}

resource "terraform_data" "created" {}

resource "terraform_data" "pair" {
  count = 2
  input = count.index * 2
}

resource "terraform_data" "fewer" {
  count = 1
}

resource "terraform_data" "keyed" {
  for_each = { a = 1, b = 2 }
  input    = each.value
}

resource "terraform_data" "on_updated" {
  lifecycle {
    replace_triggered_by = [terraform_data.updated]
  }
}

resource "terraform_data" "on_id" {
  lifecycle {
    replace_triggered_by = [terraform_data.updated.id]
  }
}

resource "terraform_data" "on_output" {
  lifecycle {
    replace_triggered_by = [terraform_data.updated.output]
  }
}

resource "terraform_data" "on_same_input" {
  lifecycle {
    replace_triggered_by = [terraform_data.replaced.input]
  }
}

resource "terraform_data" "on_steady" {
  lifecycle {
    replace_triggered_by = [terraform_data.steady]
  }
}

resource "terraform_data" "on_created" {
  lifecycle {
    replace_triggered_by = [terraform_data.created]
  }
}

resource "terraform_data" "on_created_id" {
  lifecycle {
    replace_triggered_by = [terraform_data.created.id]
  }
}

resource "terraform_data" "on_fewer" {
  lifecycle {
    replace_triggered_by = [terraform_data.fewer]
  }
}

resource "terraform_data" "on_pair" {
  lifecycle {
    replace_triggered_by = [terraform_data.pair]
  }
}

resource "terraform_data" "on_index" {
  count = 2
  lifecycle {
    replace_triggered_by = [terraform_data.pair[count.index]]
  }
}

resource "terraform_data" "on_key" {
  for_each = terraform_data.keyed
  lifecycle {
    replace_triggered_by = [terraform_data.keyed[each.key].input]
  }
}

resource "terraform_data" "chained" {
  lifecycle {
    replace_triggered_by = [terraform_data.on_updated.id]
  }
}
