# Which references and depends_on entries put a data source off until apply, in a first plan
# and in a next plan where one resource changes and the other does not.
resource "terraform_data" "changed" {
  input = "b"
}

resource "terraform_data" "steady" {
  input      = "f.txt"
  depends_on = [terraform_data.changed]
}

resource "terraform_data" "none" {
  count = 0
}

resource "terraform_data" "pair" {
  count = 2
  input = count.index == 0 ? "f.txt" : "b"
}

locals {
  changed = terraform_data.changed.input
  name    = terraform_data.pair[0].input
}

data "local_file" "direct" {
  filename = terraform_data.changed.input == "" ? "" : "f.txt"
}

data "local_file" "steady" {
  filename = terraform_data.steady.input
}

data "local_file" "sibling" {
  filename = terraform_data.pair[0].input
}

data "local_file" "through_local" {
  filename = local.name
}

data "local_file" "after_changed" {
  filename   = "f.txt"
  depends_on = [terraform_data.changed]
}

data "local_file" "after_steady" {
  filename   = "f.txt"
  depends_on = [terraform_data.steady]
}

data "local_file" "after_none" {
  filename   = "f.txt"
  depends_on = [terraform_data.none]
}

data "local_file" "after_local" {
  filename   = "f.txt"
  depends_on = [local.changed]
}

data "local_file" "after_data" {
  filename   = "f.txt"
  depends_on = [data.local_file.after_changed]
}

data "local_file" "after_instance" {
  filename   = "f.txt"
  depends_on = [terraform_data.pair[0]]
}

data "local_file" "data_argument" {
  filename = data.local_file.after_changed.filename
}

data "local_file" "in_count" {
  count    = terraform_data.changed.input == "" ? 0 : 1
  filename = "f.txt"
}

data "local_file" "guarded" {
  filename = local.name
  lifecycle {
    postcondition {
      condition     = self.content != ""
      error_message = "The condition does not hold."
    }
  }
}

data "local_file" "guarded_alone" {
  filename = "f.txt"
  lifecycle {
    postcondition {
      condition     = self.content != ""
      error_message = "The condition does not hold."
    }
  }
}

data "local_file" "guarded_data" {
  filename = data.local_file.after_changed.filename
  lifecycle {
    postcondition {
      condition     = self.content != ""
      error_message = "The condition does not hold."
    }
  }
}
