resource "terraform_data" "disk" {
  count = 2
}

locals {
  # Two ids that a plan cannot know yet, and one that it can.
  volumes = concat(terraform_data.disk[*].id, ["boot"])

  # compact() drops empty strings, and an unknown id might be one.
  attached = compact(local.volumes)
}

# The length of a partly known list is known, so this plans.
resource "terraform_data" "mount" {
  count = length(local.volumes)
  input = local.volumes[count.index]
}

# The members of a set are its keys, so this plans only once the disks exist.
resource "terraform_data" "snapshot" {
  for_each = toset(terraform_data.disk[*].id)
  input    = each.key
}
