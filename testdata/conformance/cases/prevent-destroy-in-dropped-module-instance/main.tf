# Lowering a module's count fails the next plan
# if a resource inside sets prevent_destroy.
module "store" {
  source = "./child"
  count  = 1
}
