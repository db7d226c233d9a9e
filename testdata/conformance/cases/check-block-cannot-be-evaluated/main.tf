# A false assertion only warns, but one that cannot be evaluated fails the plan,
# as does a faulty argument of a check block's data source.
variable "zones" {
  default = []
}

check "first_zone" {
  assert {
    condition     = var.zones[0] == "a"
    error_message = "The condition does not hold."
  }
}

check "file" {
  data "local_file" "zone" {
    filename = var.zones[0]
  }
  assert {
    condition     = data.local_file.zone.content != ""
    error_message = "The condition does not hold."
  }
}
