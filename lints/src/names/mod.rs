//! Names and tags.

lints! {
    empty_tag_value: "empty-tag-value", Error, Either;
    duplicate_stack_name: "duplicate-stack-name", Error, Either;
    name_too_long: "name-too-long", Error, Either;
    duplicate_name: "duplicate-name", Error, Either;
    invalid_tag: "invalid-tag", Error, Either;
}
