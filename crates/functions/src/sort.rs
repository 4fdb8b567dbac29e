//! What a function takes and gives.

use ekslint_value::{Type, Value};

/// The type of a parameter or of a result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Any,
    /// The only sort that takes null.
    AnyOrNull,
    Text,
    /// A string, with no conversion.
    OnlyText,
    Numeric,
    Flag,
    Texts,
    Flags,
    List,
    Set,
    /// A list, tuple or set, as it is.
    Sequence,
    /// A list or tuple, as it is.
    Ordered,
    /// A map or object, as it is.
    Mapping,
    TextsByKey,
}

impl Sort {
    /// Whether a value has the outer shape that is needed, as far as its type is known.
    pub fn admits(self, value: &Value) -> bool {
        let (is_ordered, is_set, is_mapping) = match value.hidden().map(|hidden| &hidden.ty) {
            Some(ty) if *ty == Type::Dynamic || value.is_undecided() => return true,
            Some(ty) => (
                matches!(ty, Type::List(_) | Type::Tuple(_)),
                matches!(ty, Type::Set(_)),
                matches!(ty, Type::Map(_) | Type::Object(_)),
            ),
            None => (value.as_sequence().is_some() && !value.is_set(), value.is_set(), value.as_mapping().is_some()),
        };
        match self {
            Sort::Sequence => is_ordered || is_set,
            Sort::Ordered => is_ordered,
            Sort::Mapping => is_mapping,
            Sort::OnlyText => value.ty() == Type::String,
            _ => true,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Sort::Any | Sort::AnyOrNull | Sort::OnlyText | Sort::Sequence | Sort::Ordered | Sort::Mapping => {
                Type::Dynamic
            }
            Sort::TextsByKey => Type::map(Type::list(Type::String)),
            Sort::Text => Type::String,
            Sort::Numeric => Type::Number,
            Sort::Flag => Type::Bool,
            Sort::Texts => Type::list(Type::String),
            Sort::Flags => Type::list(Type::Bool),
            Sort::List => Type::list(Type::Dynamic),
            Sort::Set => Type::set(Type::Dynamic),
        }
    }
}
