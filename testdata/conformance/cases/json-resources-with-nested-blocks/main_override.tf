resource "tls_cert_request" "overridden" {
  dynamic "subject" {
    for_each = ["b"]
    content {
      common_name = subject.value
    }
  }
}
