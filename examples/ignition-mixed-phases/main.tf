terraform {
  required_providers {
    ignition = { source = "community-terraform-providers/ignition" }
    tls      = { source = "hashicorp/tls" }
  }
}

resource "tls_private_key" "host" {
  algorithm = "ED25519"
}

data "ignition_file" "motd" {
  path = "/etc/motd"

  content {
    content = "Managed by Terraform"
  }
}

data "ignition_file" "host_key" {
  path = "/etc/ssh/host_key.pub"

  content {
    content = tls_private_key.host.public_key_openssh
  }
}

data "ignition_config" "node" {
  files = [
    data.ignition_file.motd.id,
    data.ignition_file.host_key.id,
  ]
}
