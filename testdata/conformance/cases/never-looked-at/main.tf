# Faults that Terraform never sees: in an unused provider block, in the content of an empty dynamic block,
# in the attribute of a trigger, and in the element type of an empty for_each set.
variable "none" {
  type    = set(object({ name = string }))
  default = []
}

provider "tls" {
  alias = "unused"
  proxy {
    url = var.undeclared
  }
}

resource "tls_cert_request" "this" {
  private_key_pem = "key"
  dynamic "subject" {
    for_each = var.none
    content {
      common_name = var.undeclared
    }
  }
}

resource "terraform_data" "none" {
  for_each = var.none
}

resource "terraform_data" "itself" {
  depends_on = [terraform_data.itself]
}

resource "terraform_data" "triggered" {
  lifecycle {
    replace_triggered_by = [terraform_data.itself.nope]
  }
}
