# An unknown value of each type, for expressions.txt and the differential tester.
resource "terraform_data" "new" {}
locals {
  string = terraform_data.new.id
  number = tonumber(terraform_data.new.id)
  bool   = tobool(terraform_data.new.id)
  list   = split(",", terraform_data.new.id)
  map    = transpose({ a = [terraform_data.new.id] })
  any    = jsondecode(terraform_data.new.id)
}
