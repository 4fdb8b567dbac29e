//! Failures of the language itself.

mod unknowns;

lints! {
    unknown_for_each: "unknown-for-each", Error, Source;
    unknown_count: "unknown-count", Error, Source;
    empty_coalesce: "empty-coalesce", Error, Source;
    duplicate_object_key: "duplicate-object-key", Warning, Source;
    legacy_syntax: "legacy-syntax", Error, Source;
}
