# With an unknown for_each, the values in a dynamic block's content are not evaluated,
# but the names of its arguments are still held against the schema.
variable "names" {
  default = []
}

resource "tls_cert_request" "this" {
  private_key_pem = "key"
  dynamic "subject" {
    for_each = var.names
    content {
      name = subject.value
    }
  }
}
