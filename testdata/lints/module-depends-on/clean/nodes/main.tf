resource "terraform_data" "nodes" {}
