# It works until the counted resource is gone.
resource "terraform_data" "group" {
  count = 1
}

output "id" {
  value = coalesce(join("", terraform_data.group[*].id), "") # expect: warning
}
