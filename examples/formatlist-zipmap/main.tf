terraform {
  required_version = "1.0.4"
}

# Another configuration owns the network and publishes its NAT addresses.
data "terraform_remote_state" "network" {
  backend = "local"
  config = {
    path = "network.tfstate"
  }
}

locals {
  nat_ips   = data.terraform_remote_state.network.outputs.nat_ips
  nat_cidrs = flatten(formatlist("%s/32", local.nat_ips))
}

locals {
  nat_by_name = zipmap(["a", "b", "c"], local.nat_cidrs)
}

output "allowed" {
  value = local.nat_by_name
}
