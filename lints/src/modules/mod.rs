//! Module calls and the source around them.

lints! {}
