# Dynamic blocks whose for_each is unknown, partly unknown, empty or sensitive,
# and what each leaves of the nested block list at plan.
resource "tls_private_key" "this" {
  algorithm = "ED25519"
}

resource "terraform_data" "name" {
  input = ["a"]
}

locals {
  key = tls_private_key.this.private_key_pem
}

resource "tls_cert_request" "unknown" {
  private_key_pem = local.key
  dynamic "subject" {
    for_each = compact(terraform_data.name.output)
    content {
      common_name = subject.value
    }
  }
}

resource "tls_cert_request" "unknown_tuple" {
  private_key_pem = local.key
  dynamic "subject" {
    for_each = terraform_data.name.output
    content {
      common_name = subject.value
    }
  }
}

resource "tls_cert_request" "member" {
  private_key_pem = local.key
  dynamic "subject" {
    for_each = { a = terraform_data.name.id }
    content {
      common_name = subject.value
      country     = subject.key
    }
  }
}

resource "tls_cert_request" "set" {
  private_key_pem = local.key
  dynamic "subject" {
    for_each = toset([terraform_data.name.id])
    content {
      common_name = subject.key
      country     = "x"
    }
  }
}

resource "tls_cert_request" "empty" {
  private_key_pem = local.key
  dynamic "subject" {
    for_each = []
    content {
      common_name = subject.value.nope
    }
  }
}

resource "tls_cert_request" "secret_member" {
  private_key_pem = local.key
  dynamic "subject" {
    for_each = [sensitive("a")]
    content {
      common_name = subject.value
      country     = "x"
    }
  }
}
