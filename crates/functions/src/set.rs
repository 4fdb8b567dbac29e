//! Functions of sets.

use ekslint_value::{Form, Identity, Type, Value, unify};
use rustc_hash::FxHashSet;

use crate::signature::Sort::{List, Same, Sequence, Set};
use crate::signature::{Call, Function, Outcome, afford, function, hidden_part, invalid};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("setunion", &[Set], Same, union).then(Set).shallow(),
    function("setintersection", &[Set], Same, |call| keep_by_membership(call, true)).then(Set),
    function("setsubtract", &[Set, Set], Same, |call| keep_by_membership(call, false)),
    function("setproduct", &[Sequence, Sequence], List, product).then(Sequence).shallow(),
];

fn common_type(call: &Call) -> Result<Type, ekslint_value::Fault> {
    unify(&call.iter().map(Value::ty).collect::<Vec<_>>()).map_or(invalid("sets have different types"), Ok)
}

fn union(call: &Call) -> Outcome {
    call.assembled(Value::tuple(call.iter().flat_map(Value::items).collect()).convert(&common_type(call)?)?)
}

/// The items of the first set that are in all the others, or in none.
fn keep_by_membership(call: &Call, is_member: bool) -> Outcome {
    let ty = common_type(call)?;
    let mut items: Vec<Value> = call[0].convert(&ty)?.items().collect();
    for other in &call[1..] {
        let members: FxHashSet<Option<Identity>> = other.convert(&ty)?.items().map(|item| item.identity()).collect();
        items.retain(|item| members.contains(&item.identity()) == is_member);
    }
    Value::tuple(items).convert(&ty)
}

fn product(call: &Call) -> Outcome {
    if let Some(culprit) = hidden_part(&call.iter().filter_map(Value::unsettled_member).collect::<Vec<_>>()) {
        return Ok(call.hidden(&culprit, Type::set(Type::Dynamic)));
    }
    let lists = call.iter().map(|list| list.convert(&Type::list(Type::Dynamic))).collect::<Result<Vec<_>, _>>()?;
    let rows = lists.iter().fold(1_usize, |rows, list| rows.saturating_mul(list.items().len()));
    afford(rows.saturating_mul(lists.len() + 1), 0)?;
    let row = |mut number: usize| {
        let cells = lists.iter().rev().filter_map(|list| {
            let cell = list.item(number % list.items().len());
            number /= list.items().len();
            cell
        });
        Value::tuple(cells.collect::<Vec<_>>().into_iter().rev().collect())
    };
    let element = Type::Tuple(lists.iter().map(|list| list.ty().element().cloned().unwrap_or_default()).collect());
    let form = if call.iter().any(Value::is_set) { Form::Set(element) } else { Form::List(element) };
    call.assembled(Value::sequence(form, (0..rows).map(row).collect()))
}
