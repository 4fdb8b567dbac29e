# With a backend and no plan, the resource may exist already.
terraform {
  backend "s3" {}
}

resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  for_each = toset([terraform_data.first.id]) # expect: warning
}
