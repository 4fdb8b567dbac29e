terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "4.67.0" }
  }
}

# A first plan of these resources needs no account.
provider "aws" {
  region                      = "us-east-1"
  access_key                  = "unused"
  secret_key                  = "unused"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}

module "aws_since_3" {
  source   = "../modules/aws-since-3"
  for_each = { known = "known", unknown = uuid() }
  text     = each.value
}

module "aws_since_4" {
  source   = "../modules/aws-since-4"
  for_each = { known = "known", unknown = uuid() }
  text     = each.value
}
