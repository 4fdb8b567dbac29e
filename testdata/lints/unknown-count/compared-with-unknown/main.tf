# The count tests a value that does not exist yet.
resource "terraform_data" "first" {}

resource "terraform_data" "second" {
  count = terraform_data.first.id == "" ? 1 : 0 # expect: error
}
