# An empty variable reaches a stack through the provider.
variable "asset" {
  default = ""
}

provider "aws" {
  region = "us-east-1"

  default_tags {
    tags = {
      Asset = var.asset # expect: error
    }
  }
}

resource "aws_cloudformation_stack" "usage" {
  name          = "usage"
  template_body = jsonencode({ Resources = {} })
}
