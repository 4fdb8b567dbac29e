# The finding is on the user's argument, not inside the installed module, which is a stand-in.
resource "terraform_data" "policy" {}

module "nodes" {
  source  = "example/nodes/aws"
  version = "1.0.0"

  policies = [terraform_data.policy.id] # expect: error
}
