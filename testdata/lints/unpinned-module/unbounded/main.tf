# No version, no upper bound, and no ref.
module "none" {
  source = "example/a/aws" # expect: warning
}

module "open" {
  source  = "example/a/aws"
  version = ">= 1.0" # expect: warning
}

module "branch" {
  source = "git::https://example.com/a.git" # expect: warning
}
