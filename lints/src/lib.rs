//! The catalogue. Each lint is a `check` function beside its Markdown page; `docs/contributing.md` says how to add one.

mod lint;

pub use lint::{Lint, Needs};

/// Declares an area's lints: each one's module, name, highest level, and what it needs.
macro_rules! lints {
    ($($module:ident: $name:literal, $level:ident, $needs:ident;)*) => {
        $(mod $module;)*

        pub(crate) const LINTS: &[crate::Lint] = &[$(crate::Lint {
            name: $name,
            level: ekslint_model::Level::$level,
            needs: crate::Needs::$needs,
            page: include_str!(concat!(stringify!($module), ".md")),
            check: $module::check,
        }),*];
    };
}

mod changes;
mod cluster;
mod language;
mod modules;
mod names;
mod network;
mod nodes;

/// Every lint, area by area.
pub fn all() -> impl Iterator<Item = &'static Lint> {
    let areas =
        [language::LINTS, changes::LINTS, modules::LINTS, nodes::LINTS, cluster::LINTS, network::LINTS, names::LINTS];
    areas.into_iter().flatten()
}

pub fn find(name: &str) -> Option<&'static Lint> {
    all().find(|lint| lint.name == name)
}
