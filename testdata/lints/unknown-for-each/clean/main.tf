# Unknown values under known keys, and a computed attribute that the provider plans.
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  for_each = { first = terraform_data.first.id }
}

resource "aws_acm_certificate" "site" {
  domain_name       = "example.com"
  validation_method = "DNS"
}

resource "terraform_data" "validation" {
  for_each = { for option in aws_acm_certificate.site.domain_validation_options : option.domain_name => option }
}
