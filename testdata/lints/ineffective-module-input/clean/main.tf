# Without a template the disk size counts, and Bottlerocket uses the extra arguments.
module "nodes" {
  source                     = "../stand-in"
  disk_size                  = 200
  use_custom_launch_template = false
}

module "bottlerocket" {
  source               = "../stand-in"
  ami_type             = "BOTTLEROCKET_x86_64"
  bootstrap_extra_args = "[settings]"
}
