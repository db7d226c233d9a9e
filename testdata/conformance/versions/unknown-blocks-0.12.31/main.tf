variable "first" { default = [1] }
variable "second" { default = [] }

resource "aws_lambda_function" "unknown_blocks" {
  function_name = "f"
  role          = "arn:aws:iam::123456789012:role/f"
  filename      = "f.zip"

  dynamic "tracing_config" {
    for_each = var.first
    content {
      mode = "Active"
    }
  }

  dynamic "tracing_config" {
    for_each = var.second
    content {
      mode = "PassThrough"
    }
  }
}
