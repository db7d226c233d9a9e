resource "local_file" "steady" {
  filename = "f.txt"
  content  = "hello\n"
}

resource "local_file" "changed" {
  filename = "out.txt"
  content  = "a"
}

resource "local_sensitive_file" "changed" {
  filename = "secret.txt"
  content  = "a"
}
