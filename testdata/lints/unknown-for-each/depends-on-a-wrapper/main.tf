# depends_on puts off a data source two modules down.
resource "terraform_data" "network" {}

module "wrapper" {
  source     = "./wrapper"
  depends_on = [terraform_data.network] # expect: error
}
