//! Module calls and the source around them.

mod names;

lints! {
    unknown_module_input: "unknown-module-input", Error, Source;
    unknown_module_output: "unknown-module-output", Error, Source;
    ignored_module_key: "ignored-module-key", Warning, Source;
    ineffective_module_input: "ineffective-module-input", Warning, Source;
    provider_incompatible: "provider-incompatible", Error, Source;
    unpinned_module: "unpinned-module", Warning, Source;
    module_depends_on: "module-depends-on", Warning, Source;
}
