resource "terraform_data" "none" {
  for_each = setsubtract([1], [1])
}
