data "aws_subnet_ids" "public" {
  vpc_id = "vpc-0a1b2c3d"
}

locals {
  subnets = tolist(data.aws_subnet_ids.public.ids)
}

resource "aws_network_interface" "edge" {
  count     = length(local.subnets)
  subnet_id = local.subnets[count.index]
}
