# A bound, and a ref.
module "bounded" {
  source  = "example/a/aws"
  version = "~> 1.0"
}

module "tagged" {
  source = "git::https://example.com/a.git?ref=v1.0.0"
}
