# Resources in JSON syntax, with nested and dynamic blocks, lifecycle and depends_on,
# and an override that replaces a nested block.
resource "tls_private_key" "this" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "overridden" {
  private_key_pem = tls_private_key.this.private_key_pem
  dns_names       = ["a"]
  subject {
    common_name = "a"
    country     = "x"
  }
}
