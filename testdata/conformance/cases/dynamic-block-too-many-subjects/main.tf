# The tls provider allows one subject block, which its schema does not say.
# Two generated from a variable pass the validate pass and fail the plan.
variable "names" {
  default = ["a", "b"]
}

resource "tls_cert_request" "this" {
  private_key_pem = "key"
  dynamic "subject" {
    for_each = var.names
    content {
      common_name = subject.value
    }
  }
}
