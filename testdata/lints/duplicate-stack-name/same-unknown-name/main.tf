# Both names are the same value, whatever it turns out to be.
resource "random_id" "suffix" {
  byte_length = 2
}

resource "aws_cloudformation_stack" "first" {
  template_body = jsonencode({ Resources = {} })
  name          = "demo-${random_id.suffix.hex}"
}

resource "aws_cloudformation_stack" "second" {
  template_body = jsonencode({ Resources = {} })
  name          = "demo-${random_id.suffix.hex}" # expect: error
}
