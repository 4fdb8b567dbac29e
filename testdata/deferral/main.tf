resource "random_id" "a" { byte_length = 4 }
resource "terraform_data" "none" {
  count = 0
  input = random_id.a.hex
}
locals { n = random_id.a.byte_length }
data "http" "never" {
  count = 0
  url = random_id.a.hex
}
data "local_file" "first" {
  filename = "main.tf"
  depends_on = [random_id.a]
}
data "local_file" "on_data" {
  filename = "main.tf"
  depends_on = [data.local_file.first]
}
data "local_file" "on_none" {
  filename = "main.tf"
  depends_on = [terraform_data.none]
}
data "local_file" "ref_none" {
  filename = "main.tf${join("", terraform_data.none[*].id)}"
}
data "local_file" "ref_data" {
  filename = data.local_file.first.filename
}
data "local_file" "via_local" {
  filename = local.n == 4 ? "main.tf" : ""
}
data "local_file" "count_ref" {
  count = random_id.a.byte_length == 4 ? 1 : 0
  filename = "main.tf"
}
data "local_file" "post" {
  filename = local.n == 4 ? "main.tf" : ""
  lifecycle {
    postcondition {
      condition = self.filename != ""
      error_message = "x"
    }
  }
}
module "m" {
  source = "./m"
  v = local.n
}
data "local_file" "on_module" {
  filename = "main.tf"
  depends_on = [module.m]
}
data "local_file" "on_output" {
  filename = "main.tf"
  depends_on = [module.m.o]
}
data "local_file" "on_local" {
  filename = "main.tf"
  depends_on = [local.n]
}
