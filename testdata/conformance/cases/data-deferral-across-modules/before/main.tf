resource "terraform_data" "changed" {
  input = "a"
}

resource "terraform_data" "steady" {
  depends_on = [terraform_data.changed]
}

data "local_file" "late" {
  filename   = "f.txt"
  depends_on = [terraform_data.changed]
}

module "busy" {
  source = "./maker"
  value  = "a"
}

module "idle" {
  source = "./maker"
  value  = "a"
}

module "idle_after" {
  source     = "./maker"
  value      = "a"
  depends_on = [terraform_data.changed]
}

module "empty" {
  source = "./passer"
  value  = terraform_data.changed.input
}

module "mixed" {
  source   = "./maker"
  for_each = { a = "a", b = "a" }
  value    = each.value
}

module "after_busy" {
  source     = "./reader"
  depends_on = [module.busy]
}

module "after_idle" {
  source     = "./reader"
  depends_on = [module.idle]
}

module "after_steady" {
  source     = "./reader"
  depends_on = [terraform_data.steady]
}

module "after_data" {
  source     = "./reader"
  depends_on = [data.local_file.late]
}

module "after_empty" {
  source     = "./reader"
  depends_on = [module.empty]
}

module "after_idle_after" {
  source     = "./reader"
  depends_on = [module.idle_after]
}

module "after_instance" {
  source     = "./reader"
  depends_on = [module.mixed["a"]]
}

module "counted" {
  source = "./reader"
  count  = terraform_data.changed.input == "" ? 0 : 1
}

data "local_file" "after_busy" {
  filename   = "f.txt"
  depends_on = [module.busy]
}

data "local_file" "after_output" {
  filename   = "f.txt"
  depends_on = [module.busy.constant]
}

data "local_file" "after_empty" {
  filename   = "f.txt"
  depends_on = [module.empty]
}

data "local_file" "after_idle_after" {
  filename   = "f.txt"
  depends_on = [module.idle_after]
}

data "local_file" "after_reader" {
  filename   = "f.txt"
  depends_on = [module.after_busy]
}

data "local_file" "output" {
  filename = module.busy.constant
}

data "local_file" "whole" {
  filename = [for m in module.mixed : m.constant][0]
}

data "local_file" "guarded" {
  filename = module.busy.constant
  lifecycle {
    postcondition {
      condition     = self.content != ""
      error_message = "The condition does not hold."
    }
  }
}
