# Synthesised, with no hashes.
provider "registry.terraform.io/hashicorp/aws" {
  version = "6.46.0"
}

provider "registry.terraform.io/hashicorp/helm" {
  version = "3.1.1"
}
