# With no lock file it is only a risk.
resource "aws_eks_addon" "dns" {
  resolve_conflicts = "OVERWRITE" # expect: warning
}
