# The permissions that the local provider fills in at plan, which its schema does not show,
# and a change of content, which replaces the file.
resource "local_file" "steady" {
  filename = "f.txt"
  content  = "hello\n"
}

resource "local_file" "changed" {
  filename = "out.txt"
  content  = "b"
}

resource "local_sensitive_file" "changed" {
  filename = "secret.txt"
  content  = "b"
}
