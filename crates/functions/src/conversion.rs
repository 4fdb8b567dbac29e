//! Functions that change a value's type or its sensitivity.

use ekslint_value::{Bounds, Hidden, Type, Value};

use crate::call::{Call, Outcome};
use crate::signature::{Function, function};
use crate::sort::Sort::{Any, AnyOrNull, Flag};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("tostring", &[AnyOrNull], Any, |call| to(call, Type::String)).sees_hidden(),
    function("tonumber", &[AnyOrNull], Any, |call| to(call, Type::Number)).sees_hidden(),
    function("tobool", &[AnyOrNull], Any, |call| to(call, Type::Bool)).sees_hidden(),
    function("tolist", &[AnyOrNull], Any, |call| to(call, Type::list(Type::Dynamic))).sees_hidden(),
    function("toset", &[AnyOrNull], Any, |call| to(call, Type::set(Type::Dynamic))).sees_hidden(),
    function("tomap", &[AnyOrNull], Any, |call| to(call, Type::map(Type::Dynamic))).sees_hidden(),
    function("sensitive", &[AnyOrNull], Any, |call| Ok(call[0].clone().sensitive_if(true))).sees_hidden(),
    function("nonsensitive", &[AnyOrNull], Any, |call| Ok(Value { sensitive: false, ..call[0].clone() })).sees_hidden(),
    // ekslint marks more values as sensitive than Terraform does, to be safe.
    function("issensitive", &[AnyOrNull], Flag, |call| match call[0].is_known() && !call[0].sensitive {
        true => Ok(Value::bool(false)),
        false => call.unpredictable(),
    })
    .sees_hidden(),
    function("ephemeralasnull", &[AnyOrNull], Any, |call| call.unpredictable()).sees_hidden(),
];

fn to(call: &Call, ty: Type) -> Outcome {
    let Some(hidden) = call[0].hidden().filter(|_| call[0].is_unknown()) else { return call[0].convert(&ty) };
    call[0].convert(&ty)?;
    // These functions drop what is certain about an unknown value.
    let bounds = Bounds { min_characters: hidden.bounds.min_characters, ..Bounds::default() };
    Ok(call[0].hide_as(Hidden { bounds, ty, ..hidden.clone() }))
}
