locals {
  planned = plantimestamp()
}
