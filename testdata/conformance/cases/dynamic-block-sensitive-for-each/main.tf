# A dynamic block accepts a sensitive for_each, unlike a resource,
# and the blocks that it generates are sensitive.
variable "names" {
  default   = ["a"]
  sensitive = true
}

resource "tls_private_key" "this" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "this" {
  private_key_pem = tls_private_key.this.private_key_pem
  dynamic "subject" {
    for_each = var.names
    content {
      common_name = subject.value
      country     = "x"
    }
  }
}
