# Another region, and different random suffixes.
resource "random_id" "suffix" {
  count       = 2
  byte_length = 2
}

resource "aws_cloudformation_stack" "east" {
  template_body = jsonencode({ Resources = {} })
  name          = "demo"
}

resource "aws_cloudformation_stack" "west" {
  template_body = jsonencode({ Resources = {} })
  name          = "demo"
  region        = "us-west-2"
}

resource "aws_cloudformation_stack" "suffixed" {
  template_body = jsonencode({ Resources = {} })
  count         = 2
  name          = "demo-${random_id.suffix[count.index].hex}"
}
