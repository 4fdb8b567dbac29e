# The length is known although the elements are not, and one operand decides.
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  count = length([terraform_data.first.id])
}

resource "terraform_data" "third" {
  count = false && terraform_data.first.id == "" ? 1 : 0
}
