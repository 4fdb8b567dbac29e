locals {
  name = "demo"
  common = {
    instance_types = ["t3.large"]
    max_capacity   = 6 # busy days
  }
  groups = {
    general = merge(local.common, {
      min_capacity     = 2
      desired_capacity = 3
      k8s_labels       = { tier = "general" }
    })
    batch = {
      name                   = "batch-nodes"
      create_launch_template = true
      disk_size              = 80
      min_capacity           = 1, desired_capacity = 1, max_capacity = 9
      capacity_type          = "SPOT"
      taints = [
        # keep the web pods off
        { key = "batch", value = "true", effect = "NO_SCHEDULE" },
      ]
    }
  }
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 17.24"

  cluster_name              = local.name
  cluster_version           = "1.21"
  cluster_enabled_log_types = ["api"]
  cluster_create_timeout    = "45m"
  vpc_id                    = aws_vpc.main.id
  subnets                   = aws_subnet.private[*].id

  manage_aws_auth  = false
  write_kubeconfig = false

  workers_additional_policies = ["arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore"]

  node_groups_defaults = {
    ami_type   = "AL2_x86_64"
    k8s_labels = { team = "platform" }
  }
  node_groups = local.groups

  workers_group_defaults = {
    ami_id = data.aws_ami.any.id
  }
  worker_groups_launch_template = [
    {
      name                 = "legacy"
      instance_type        = "m5.large"
      asg_min_size         = 2
      asg_desired_capacity = 2
      asg_max_size         = 4
      root_volume_size     = 50
      kubelet_extra_args   = "--node-labels=tier=legacy"
      tags                 = [{ key = "Team", value = "a", propagate_at_launch = true }]
    },
  ]

  fargate_profiles = {
    jobs = {
      selectors = [{ namespace = "jobs" }]
      subnets   = aws_subnet.private[*].id
    }
  }
}

data "aws_ami" "any" {
  most_recent = true
  owners      = ["amazon"]
}

output "nodes" {
  value = module.eks.worker_security_group_id
}

output "name" {
  value = module.eks.cluster_id
}

output "profiles" {
  value = module.eks.fargate_profile_arns
}
