# An alias with the same region and credentials is the same place.
provider "aws" {
  region = "us-east-1"
}

provider "aws" {
  alias  = "same"
  region = "us-east-1"
}

resource "aws_cloudformation_stack" "first" {
  template_body = jsonencode({ Resources = {} })
  name          = "demo"
}

resource "aws_cloudformation_stack" "second" {
  template_body = jsonencode({ Resources = {} })
  provider      = aws.same
  name          = "demo" # expect: error
}
