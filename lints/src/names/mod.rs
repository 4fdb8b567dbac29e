//! Names and tags.

lints! {}
