//! Security groups, subnets and storage.

lints! {}
