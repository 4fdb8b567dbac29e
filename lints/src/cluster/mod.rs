//! The control plane, its add-ons and access to it.

lints! {}
