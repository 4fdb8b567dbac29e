//! Terraform's values and types, with two additions: a value may be undecided, and it remembers where it came from.

mod collection;
mod compare;
mod convert;
mod hidden;
mod json;
mod mixture;
mod number;
mod origin;
mod set_order;
mod types;
mod unify;
mod value;

use std::borrow::Cow;

pub use collection::{Contents, Form, Mapping, Rest, Sequence};
pub use ekslint_syntax::Span;
pub use hidden::{Bounds, Cause, Hidden, Identity, Reason, Reference, certain_prefix};
pub use mixture::leaves_a_collection_open;
pub use number::Number;
pub use origin::{Hop, Origin, Role, Waypoint};
pub use smol_str::SmolStr;
pub use types::{Field, Type};
pub use unify::unify;
pub use value::{Kind, Value};

/// The most parts that one value may have, counting every element at any depth and every 64 bytes of text.
pub const MAX_WEIGHT: u32 = 2_000_000;
/// The deepest that collections may nest in one value.
pub const MAX_DEPTH: u16 = 1_000;

/// Why an operation gives no value. Messages never quote a value, which may be sensitive.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// Terraform refuses it too, so `try` and `can` catch it.
    Invalid(Cow<'static, str>),
    /// `coalesce` or `coalescelist` had nothing to return.
    NothingToCoalesce,
    /// The result would be heavier than [`MAX_WEIGHT`] or deeper than [`MAX_DEPTH`].
    TooLarge,
}

impl Fault {
    pub fn invalid(message: impl Into<Cow<'static, str>>) -> Fault {
        Fault::Invalid(message.into())
    }
}
