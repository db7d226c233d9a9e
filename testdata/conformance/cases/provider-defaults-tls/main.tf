# The tls provider's defaults and nested subject blocks, written out, generated or absent,
# and which changes replace a key or a certificate.
resource "tls_private_key" "this" {
  algorithm = "ED25519"
}

resource "tls_private_key" "curve" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}

resource "tls_cert_request" "steady" {
  private_key_pem = tls_private_key.this.private_key_pem
  subject {
    common_name = "a"
  }
}

resource "tls_cert_request" "renamed" {
  private_key_pem = tls_private_key.this.private_key_pem
  dynamic "subject" {
    for_each = ["b"]
    iterator = name
    content {
      common_name = name.value
    }
  }
}

resource "tls_cert_request" "bare" {
  private_key_pem = tls_private_key.this.private_key_pem
}

resource "tls_self_signed_cert" "steady" {
  private_key_pem       = tls_private_key.this.private_key_pem
  validity_period_hours = 876000
  allowed_uses          = ["cert_signing"]
  is_ca_certificate     = true
  subject {
    common_name = "a"
  }
}

resource "tls_self_signed_cert" "renewal" {
  private_key_pem       = tls_private_key.this.private_key_pem
  validity_period_hours = 876000
  allowed_uses          = []
  early_renewal_hours   = 1
}

resource "tls_self_signed_cert" "names" {
  private_key_pem       = tls_private_key.this.private_key_pem
  validity_period_hours = 876000
  allowed_uses          = []
  dns_names             = ["b"]
}

resource "tls_locally_signed_cert" "this" {
  cert_request_pem      = tls_cert_request.renamed.cert_request_pem
  ca_private_key_pem    = tls_private_key.this.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.steady.cert_pem
  validity_period_hours = 876000
  allowed_uses          = []
}

data "tls_public_key" "this" {
  private_key_pem = tls_private_key.this.private_key_pem
}
