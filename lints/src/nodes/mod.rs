//! Node groups, their images and their launch templates.

lints! {}
