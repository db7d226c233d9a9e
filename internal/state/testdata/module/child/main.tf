resource "null_resource" "inner" {
  triggers = { name = "inner" }
}
