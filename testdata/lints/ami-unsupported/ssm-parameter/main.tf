# The parameter does not exist.
data "aws_ssm_parameter" "image" {
  name = "/aws/service/eks/optimized-ami/1.34/amazon-linux-2/recommended/image_id" # expect: error
}
