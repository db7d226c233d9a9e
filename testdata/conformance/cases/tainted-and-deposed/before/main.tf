resource "terraform_data" "both" {
  input = 1
  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "only_deposed" {
  input = 1
}

resource "terraform_data" "tainted" {
  input = 1
  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "follower" {
  lifecycle {
    replace_triggered_by = [terraform_data.both]
  }
}

data "local_file" "after_both" {
  filename   = "f.txt"
  depends_on = [terraform_data.both]
}
