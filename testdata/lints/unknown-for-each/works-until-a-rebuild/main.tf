# The key is in the state, so the plan works.
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  for_each = toset([terraform_data.first.id]) # expect: warning
}
