variable "token" {
  ephemeral = true
}

variable "plain" {
  ephemeral = true
}

output "token" {
  value     = var.token
  ephemeral = true
}

output "constant" {
  value     = 1
  ephemeral = true
}

output "nulled" {
  value = ephemeralasnull(var.plain)
}
