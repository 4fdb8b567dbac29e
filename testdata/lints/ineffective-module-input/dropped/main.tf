# The module is a stand-in with the inputs of the eks module's node group.
module "nodes" {
  source = "example/stand-in/aws"

  disk_size               = 200          # expect: warning
  pre_bootstrap_user_data = "echo hello" # expect: warning
}

module "untemplated" {
  source = "example/stand-in/aws"

  use_custom_launch_template = false
  ami_id                     = "ami-1" # expect: warning
}
