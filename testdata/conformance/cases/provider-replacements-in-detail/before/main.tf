resource "tls_private_key" "k" {
  algorithm = "ED25519"
}

resource "tls_private_key" "r" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "a" {
  private_key_pem = tls_private_key.k.private_key_pem
  subject {
    common_name = "a"
  }
  lifecycle {
    ignore_changes = [subject]
  }
}

resource "tls_cert_request" "b" {
  private_key_pem = tls_private_key.k.private_key_pem
  subject {
    common_name = "a"
    country     = "x"
  }
  lifecycle {
    ignore_changes = [subject[0].common_name]
  }
}

resource "tls_cert_request" "c" {
  private_key_pem = tls_private_key.k.private_key_pem
}

resource "tls_cert_request" "d" {
  private_key_pem = tls_private_key.k.private_key_pem
  subject {
    common_name    = "a"
    street_address = ["a"]
  }
  dns_names = []
  uris      = ["a:b"]
}

resource "tls_self_signed_cert" "e" {
  private_key_pem       = tls_private_key.k.private_key_pem
  validity_period_hours = 876000
  allowed_uses          = []
  is_ca_certificate     = true
  subject {
    common_name = "a"
  }
  max_path_length = 1
}

resource "random_password" "p" {
  length           = 5
  keepers          = {}
  override_special = ""
}

resource "random_shuffle" "s" {
  input = ["a", "b"]
}

resource "random_bytes" "s" {
  length = 2
}

resource "random_integer" "s" {
  min = 1
  max = 2
}

resource "random_uuid" "s" {

}

resource "random_password" "s" {
  length = 2
}

resource "random_pet" "s" {

}

resource "random_string" "s" {
  length  = 2
  keepers = { a = null }
}

resource "random_string" "t" {
  length  = 2
  keepers = { a = null }
}

resource "random_string" "u" {
  length = 2
}

resource "null_resource" "u" {

}

resource "null_resource" "v" {
  triggers = {}
}

resource "null_resource" "w" {
  triggers = { a = null }
}
