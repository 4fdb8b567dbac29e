# The module's data source waits for the gate.
resource "terraform_data" "gate" {}

module "nodes" {
  source     = "./nodes"
  depends_on = [terraform_data.gate] # expect: warning
}
