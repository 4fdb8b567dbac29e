# The module has no data source.
resource "terraform_data" "gate" {}

module "nodes" {
  source     = "./nodes"
  depends_on = [terraform_data.gate]
}
