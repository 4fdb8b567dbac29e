//! What Terraform itself refuses to plan.

lints! {}
