module "store" {
  source = "./child"
  count  = 2
}
