# An ordinary plan.
resource "terraform_data" "first" {}
