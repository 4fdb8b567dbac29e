# The module needs a version that the root rules out.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 5.0" } # expect: error
  }
}

module "nodes" {
  source = "./nodes"
}
