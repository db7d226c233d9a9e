variable "value" {}

output "token" {
  value     = "t"
  ephemeral = true
}
