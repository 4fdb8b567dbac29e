//! The one type that several types can all convert to.

use crate::{Field, Type};

/// None if there is no such type. A dynamic type fits any other.
pub fn unify(types: &[Type]) -> Option<Type> {
    let types: Vec<&Type> = types.iter().filter(|ty| **ty != Type::Dynamic).collect();
    let Some(&first) = types.first() else { return Some(Type::Dynamic) };
    let all = |test: fn(&Type) -> bool| types.iter().all(|ty| test(ty));
    let any = |test: fn(&Type) -> bool| types.iter().any(|ty| test(ty));
    if types.iter().all(|ty| *ty == first) {
        Some(first.clone())
    } else if all(Type::is_primitive) {
        any(|ty| *ty == Type::String).then_some(Type::String)
    } else if all(|ty| matches!(ty, Type::Object(_) | Type::Map(_))) {
        unify_by_attribute(&types).or_else(|| unify_elements(&types).map(Type::map))
    } else if all(|ty| matches!(ty, Type::Tuple(_) | Type::List(_) | Type::Set(_))) {
        let is_set = any(|ty| matches!(ty, Type::Set(_))) && !any(|ty| matches!(ty, Type::List(_)));
        unify_by_position(&types).or_else(|| unify_elements(&types).map(if is_set { Type::set } else { Type::list }))
    } else {
        None
    }
}

fn parts(ty: &Type) -> Vec<Type> {
    match ty {
        Type::Tuple(elements) => elements.to_vec(),
        Type::Object(fields) => fields.iter().map(|field| field.ty.clone()).collect(),
        _ => ty.element().cloned().into_iter().collect(),
    }
}

fn unify_elements(types: &[&Type]) -> Option<Type> {
    unify(&types.iter().flat_map(|ty| parts(ty)).collect::<Vec<_>>())
}

/// Unifies the first parts of all the types, then the second parts, and so on.
fn unify_columns(types: &[&Type], width: usize) -> Option<Vec<Type>> {
    let rows: Vec<Vec<Type>> = types.iter().map(|ty| parts(ty)).collect();
    (0..width)
        .map(|column| unify(&rows.iter().filter_map(|row| row.get(column).cloned()).collect::<Vec<_>>()))
        .collect()
}

/// Objects with the same attributes stay an object.
fn unify_by_attribute(types: &[&Type]) -> Option<Type> {
    let Type::Object(first) = types.first()? else { return None };
    let has_same_names = |ty: &&Type| matches!(ty, Type::Object(fields) if fields.iter().map(|f| &f.name).eq(first.iter().map(|f| &f.name)));
    let columns = types.iter().all(has_same_names).then(|| unify_columns(types, first.len()))??;
    let fields = first.iter().zip(columns).map(|(field, ty)| Field { name: field.name.clone(), ty, default: None });
    Some(Type::Object(fields.collect()))
}

/// Tuples of the same length stay a tuple.
fn unify_by_position(types: &[&Type]) -> Option<Type> {
    let Type::Tuple(first) = types.first()? else { return None };
    let has_same_length = |ty: &&Type| matches!(ty, Type::Tuple(elements) if elements.len() == first.len());
    Some(Type::Tuple(types.iter().all(has_same_length).then(|| unify_columns(types, first.len()))??.into()))
}
