# References that fail the validate pass from the schema alone, even inside try:
# a key after a dot, a step into a nested block, a part in depends_on, a check block's data source.
resource "terraform_data" "keyed" {
  for_each = toset(["a"])
}

resource "terraform_data" "single" {}

resource "tls_cert_request" "this" {
  private_key_pem = "key"
}

check "file" {
  data "local_file" "scoped" {
    filename = "f.txt"
  }
  assert {
    condition     = data.local_file.scoped.content != ""
    error_message = "The condition does not hold."
  }
}

output "dotted_key" {
  value = try(terraform_data.keyed.a.id, null)
}

output "block_without_index" {
  value = try(tls_cert_request.this.subject.common_name, null)
}

output "scoped" {
  value = data.local_file.scoped.id
}

resource "terraform_data" "waiting" {
  depends_on = [terraform_data.single.id]
}
