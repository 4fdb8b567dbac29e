//! Functions of lists and tuples.

use ekslint_value::{Fault, Form, Hidden, Kind, Number, Reason, Type, Value, unify};
use rustc_hash::FxHashSet;
use unicode_segmentation::UnicodeSegmentation;

use crate::call::{Call, Outcome, afford, hidden_part, invalid, outermost_hidden};
use crate::signature::{Function, function};
use crate::sort::Sort::{Any, AnyOrNull, Flag, Flags, List, Numeric, Ordered, Sequence, Texts};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("length", &[Any], Numeric, length).sees_hidden(),
    function("coalesce", &[AnyOrNull], Any, coalesce).then(AnyOrNull).sees_hidden(),
    function("coalescelist", &[AnyOrNull], Any, coalesce_list).then(AnyOrNull).sees_hidden(),
    function("compact", &[Texts], Texts, compact).sees_hidden().keeps_members(),
    function("concat", &[Any], Any, concat).then(Any).shallow().typed(type_of_concat).keeps_shape().keeps_members(),
    function("contains", &[Any, AnyOrNull], Flag, contains).sees_hidden(),
    function("distinct", &[List], List, distinct).sees_hidden().keeps_members(),
    function("element", &[Ordered, Numeric], Any, element)
        .shallow()
        .typed(|call| check_index(call).and(element_type(call)))
        .keeps_shape()
        .may_give_null(),
    function("flatten", &[Sequence], Any, flatten).shallow(),
    function("index", &[Any, Any], Numeric, index).shallow(),
    function("one", &[Sequence], Any, one).shallow().typed(element_type).keeps_shape().may_give_null(),
    function("reverse", &[Sequence], Any, reverse).shallow().typed(list_of_elements).keeps_shape(),
    function("slice", &[Ordered, Numeric, Numeric], Any, slice).sees_hidden(),
    function("chunklist", &[List, Numeric], List, chunk).shallow().typed(|arguments| Ok(Type::list(arguments[0].ty()))),
    function("sort", &[Texts], Texts, sort).sees_hidden(),
    function("alltrue", &[Flags], Flag, |call| find_flag(call, false)).shallow(),
    function("anytrue", &[Flags], Flag, |call| find_flag(call, true)).shallow(),
    function("matchkeys", &[List, List, List], List, match_keys).sees_hidden(),
    // Removed in Terraform 0.15.
    function("list", &[], Any, |call| Value::tuple(call.to_vec()).convert(&Type::list(Type::Dynamic)))
        .then(AnyOrNull)
        .sees_hidden(),
];

fn element_type(arguments: &Call) -> Result<Type, Fault> {
    Ok(arguments[0].ty().element().cloned().unwrap_or_default())
}

pub(crate) fn list_of_elements(arguments: &Call) -> Result<Type, Fault> {
    Ok(arguments[0].ty().element().cloned().map(Type::list).unwrap_or_default())
}

fn form(value: &Value) -> Result<Form, Fault> {
    value.as_sequence().map(|sequence| sequence.form.clone()).ok_or(Fault::invalid("a function needs a list"))
}

/// The form of a value that may not be a set.
fn ordered_form(value: &Value) -> Result<Form, Fault> {
    if value.is_set() { invalid("a set has no order") } else { form(value) }
}

fn length(call: &Call) -> Outcome {
    let value = &call[0];
    let between = |culprit: &Value, min: Option<i64>, max| {
        let uses_bounds = culprit.is_undecided() || call.host.release().refines_unknowns();
        let mut hidden = Hidden::not_null(Type::Number);
        (hidden.bounds.min, hidden.bounds.max) = (min.or(Some(0)), max);
        match min.filter(|_| min == max && uses_bounds) {
            Some(exact) => Ok(Value::int(exact).computed_from(call)),
            None => Ok(call.hidden_as(culprit, hidden)),
        }
    };
    let count = match (&value.kind, value.hidden()) {
        (Kind::String(text), _) => text.graphemes(true).count(),
        (Kind::Sequence(sequence), _) => match value.unsettled_member() {
            Some(member) => return between(&member, Some(1), Some(sequence.items.len() as i64)),
            None => sequence.items.len(),
        },
        (Kind::Mapping(mapping), _) if mapping.rest.is_some() => {
            return between(&value.hide_as(Hidden::default()), Some(1), None);
        }
        (Kind::Mapping(mapping), _) => mapping.entries.len(),
        (_, Some(hidden)) => match &hidden.ty {
            Type::Tuple(elements) => elements.len(),
            Type::Object(fields) => fields.len(),
            Type::String if value.is_undecided() => {
                return between(value, Some(hidden.bounds.min_characters as i64), None);
            }
            Type::String => return between(value, Some(hidden.bounds.prefix.graphemes(true).count() as i64), None),
            Type::Dynamic if value.is_unknown() => return Ok(call.hidden_as(value, Hidden::not_null(Type::Number))),
            Type::Number | Type::Bool => return invalid("length needs a collection or a string"),
            _ => return between(value, hidden.bounds.min, hidden.bounds.max),
        },
        _ => return invalid("length needs a collection or a string"),
    };
    // A collection's length tells nothing of its sensitive elements.
    Ok(Value { sensitive: value.sensitive, ..Value::int(count as i64).computed_from(call) })
}

fn coalesce(call: &Call) -> Outcome {
    let Some(ty) = unify(&call.iter().map(Value::ty).collect::<Vec<_>>()) else {
        return if call.iter().any(Value::has_undecided) {
            call.unpredictable()
        } else {
            invalid("coalesce mixes types")
        };
    };
    // An argument of no type keeps collections from being converted.
    let is_untyped = !ty.is_primitive() && call.iter().any(|argument| argument.ty() == Type::Dynamic);
    // An unknown collection whose elements have no type does the same for nested ones.
    let is_nested = ty.element().is_some_and(|element| !element.is_primitive());
    let is_open = |argument: &&Value| argument.is_unknown() && argument.ty().element() == Some(&Type::Dynamic);
    let ty = match call.iter().find(is_open) {
        _ if is_untyped => Type::Dynamic,
        Some(open) if is_nested => open.ty(),
        _ => ty,
    };
    for (position, argument) in call.iter().enumerate() {
        let argument = argument.convert(&ty)?;
        if let Some(hidden) = argument.hidden() {
            let is_filled = hidden.bounds.min_characters > 0 || (hidden.bounds.not_null && hidden.ty != Type::String);
            if argument.is_undecided() && is_filled {
                return Ok(argument);
            }
            // Lints follow the reference, which is the result unless it turns out to be empty.
            let is_last = call[position + 1..].iter().all(|rest| rest.is_null() || rest.as_str() == Some(""));
            let mut result =
                if ty == Type::Dynamic && argument.is_unknown() { Hidden::default() } else { Hidden::not_null(ty) };
            if is_last || (argument.is_unknown() && hidden.reference.is_some()) {
                (result.identity, result.reference) = (hidden.identity, hidden.reference.clone());
                return Ok(argument.hide_as(result).sensitive_if(call.iter().any(Value::has_sensitive)));
            }
            return Ok(call.hidden_as(&argument, result));
        }
        if !argument.is_null() && argument.as_str() != Some("") {
            return Ok(argument.sensitive_if(call.iter().any(|other| other.sensitive)));
        }
    }
    Err(Fault::NothingToCoalesce)
}

fn coalesce_list(call: &Call) -> Outcome {
    if !call
        .iter()
        .take_while(|argument| argument.is_known())
        .all(|argument| matches!(argument.ty(), Type::Dynamic | Type::List(_) | Type::Tuple(_)))
    {
        return invalid("coalescelist needs lists");
    }
    for argument in call.iter() {
        if !argument.is_known() {
            return Ok(call.hidden(argument, Type::Dynamic));
        }
        if argument.items().len() > 0 {
            return Ok(argument.clone());
        }
    }
    Err(Fault::NothingToCoalesce)
}

fn compact(call: &Call) -> Outcome {
    let is_filled = |item: &Value| item.hidden().is_some_and(|hidden| hidden.bounds.min_characters > 0);
    let may_vanish = call[0].parts_where(|item| !(item.is_undecided() && is_filled(item)));
    if let Some(culprit) = outermost_hidden(call).or_else(|| hidden_part(&may_vanish)) {
        return Ok(call.hidden(&culprit, Type::list(Type::String)));
    }
    call.assembled(Value::list(Type::String, call[0].parts_where(|item| !item.is_null() && item.as_str() != Some(""))))
}

fn type_of_concat(arguments: &Call) -> Result<Type, Fault> {
    // Terraform checks no further than the first list whose length it does not know.
    let mut checked =
        arguments.iter().take_while(|list| list.is_known() || !matches!(list.ty(), Type::List(_) | Type::Dynamic));
    let types: Vec<Type> = arguments.iter().map(Value::ty).collect();
    if !types.contains(&Type::Dynamic) && !checked.all(|list| Ordered.admits(list)) {
        return invalid("concat needs lists");
    }
    Ok(unify(&types).filter(|_| types.iter().all(|ty| matches!(ty, Type::List(_)))).unwrap_or_default())
}

fn concat(call: &Call) -> Outcome {
    let forms = call.iter().map(ordered_form).collect::<Result<Vec<_>, _>>()?;
    afford(call.iter().map(|list| list.items().len()).sum(), 0)?;
    let items = Value::tuple(call.iter().flat_map(Value::items).collect());
    let are_lists = forms.iter().all(|form| matches!(form, Form::List(_)));
    match are_lists.then(|| unify(&call.iter().map(Value::ty).collect::<Vec<_>>())).flatten() {
        Some(ty) => call.assembled(items.convert(&ty)?),
        None => call.assembled(items),
    }
}

fn contains(call: &Call) -> Outcome {
    if call[1].is_null() {
        // Releases differ on whether that is an error.
        return call.unpredictable();
    }
    if let Some(untyped) = call.iter().find(|argument| argument.is_untyped_unknown()) {
        return Ok(call.hidden(untyped, Type::Dynamic));
    }
    if !call[0].is_known() {
        return Ok(call.hidden(&call[0], Type::Bool));
    }
    // Terraform does not look at the list if the value is unknown, as an undecided one may be.
    if call[1].is_unknown() || (call[1].is_undecided() && call[0].as_sequence().is_none()) {
        return Ok(call.hidden(&call[1], Type::Bool));
    }
    form(&call[0])?;
    let mut culprits = Vec::new();
    for item in call[0].items() {
        match call[1].equals(&item, call.host.release().refines_unknowns()) {
            Ok(true) => return Ok(Value::bool(true).computed_from(call)),
            Ok(false) => {}
            Err(culprit) => culprits.push(culprit),
        }
    }
    // An undecided element may be the one that matches.
    Ok(match culprits.iter().min_by_key(|culprit| culprit.is_unknown()) {
        Some(culprit) => call.hidden(culprit, Type::Bool),
        None => Value::bool(false).computed_from(call),
    })
}

fn distinct(call: &Call) -> Outcome {
    if let Some(culprit) = hidden_part(call) {
        return Ok(call.hidden(&culprit, call[0].ty()));
    }
    let mut seen = FxHashSet::default();
    call.assembled(Value::sequence(form(&call[0])?, call[0].items().filter(|i| seen.insert(i.identity())).collect()))
}

fn check_index(call: &Call) -> Result<(), Fault> {
    let is_negative = call.number(1) < Number::Small(0) && call[0].ty() != Type::Dynamic;
    if is_negative && !call.host.release().is_at_least((1, 10), (1, 10)) {
        invalid("element needs a positive index")
    } else {
        Ok(())
    }
}

fn element(call: &Call) -> Outcome {
    ordered_form(&call[0])?;
    check_index(call)?;
    let position = call.whole(1)?.checked_rem_euclid(call[0].items().len() as i64);
    let item = position.and_then(|position| call[0].item(position as usize));
    item.map_or(invalid("element cannot read an empty list"), |item| Ok(item.sensitive_if(call[1].sensitive)))
}

fn flatten(call: &Call) -> Outcome {
    fn gather(value: &Value, flat: &mut Vec<Value>, culprits: &mut Vec<Value>) {
        culprits.extend(value.unsettled_member());
        for item in value.items() {
            match item.hidden().map(|hidden| &hidden.ty) {
                Some(Type::Dynamic | Type::List(_) | Type::Set(_) | Type::Tuple(_)) => culprits.push(item),
                _ if item.as_sequence().is_some() => gather(&item, flat, culprits),
                _ => flat.push(item),
            }
        }
    }
    form(&call[0])?;
    let (mut flat, mut culprits) = (Vec::new(), Vec::new());
    gather(&call[0], &mut flat, &mut culprits);
    hidden_part(&culprits).map_or_else(|| call.assembled(Value::tuple(flat)), |c| Ok(call.hidden(&c, Type::Dynamic)))
}

fn index(call: &Call) -> Outcome {
    ordered_form(&call[0])?;
    for (position, item) in call[0].items().enumerate() {
        match item.equals(&call[1], call.host.release().refines_unknowns()) {
            Ok(true) => return Ok(Value::int(position as i64).computed_from(call)),
            Ok(false) => {}
            Err(culprit) => return Ok(call.hidden(&culprit, Type::Number)),
        }
    }
    invalid("index does not find the value")
}

fn one(call: &Call) -> Outcome {
    form(&call[0])?;
    let element = call[0].ty().element().cloned().unwrap_or_default();
    match (call[0].unsettled_member(), call[0].item(0)) {
        (Some(member), _) => Ok(call.hidden_as(&member, Hidden::of(element))),
        (None, None) => Ok(call[0].with_kind(Kind::Null(element))),
        (None, Some(item)) if call[0].items().len() == 1 => Ok(item),
        _ => invalid("one needs a list of at most one element"),
    }
}

fn reverse(call: &Call) -> Outcome {
    let form = match form(&call[0])? {
        Form::Set(_) if call[0].unsettled_member().is_some() => return call.unpredictable(),
        Form::Set(element) => Form::List(element),
        form => form,
    };
    call.assembled(Value::sequence(form, call[0].items().rev().collect()))
}

fn slice(call: &Call) -> Outcome {
    // Roots often size their network by a slice of the region's zones, so its length is worth keeping.
    if let (true, Some(start @ 0..), Some(end @ 0..=100)) = (call[0].is_undecided(), call[1].as_i64(), call[2].as_i64())
    {
        let ty = call[0].ty().element().cloned().unwrap_or_default();
        let item =
            |at| Value::hidden_result("index", &[call[0].clone(), Value::int(at)], &call[0], Hidden::of(ty.clone()));
        return call.assembled(Value::list(ty.clone(), (start..end).map(item).collect()));
    }
    if let Some(outcome) = call.by_shape() {
        return outcome;
    }
    if let Some(culprit) = outermost_hidden(call) {
        if call[0].ty() == Type::Dynamic {
            return Ok(call.hidden(&culprit, Type::Dynamic));
        }
        let is_unfit =
            |position: usize| call[position].is_known() && !call.whole(position).is_ok_and(|index| index >= 0);
        let length = call[0].as_sequence().map(|list| list.items.len() as i64);
        if is_unfit(1) || is_unfit(2) || call[2].as_i64().zip(length).is_some_and(|(end, length)| end > length) {
            return invalid("a slice lies outside its list");
        }
        return Ok(call.hidden(&culprit, Some(call[0].ty()).filter(|ty| ty.element().is_some()).unwrap_or_default()));
    }
    let (form, start, end) = (ordered_form(&call[0])?, call.whole(1)?, call.whole(2)?);
    if start < 0 || start > end || end > call[0].items().len() as i64 {
        return invalid("a slice lies outside its list");
    }
    call.assembled(Value::sequence(form, call[0].items().take(end as usize).skip(start as usize).collect()))
}

fn chunk(call: &Call) -> Outcome {
    let Ok(size) = usize::try_from(call.whole(1)?) else { return invalid("chunklist needs a positive size") };
    let (form, items) = (form(&call[0])?, call[0].items().collect::<Vec<_>>());
    let chunks = items.chunks(if size == 0 { usize::MAX } else { size });
    call.assembled(Value::list(call[0].ty(), chunks.map(|part| Value::sequence(form.clone(), part.to_vec())).collect()))
}

fn sort(call: &Call) -> Outcome {
    if let Some(list) = call[0].hidden() {
        let mut sorted = Hidden::not_null(Type::list(Type::String));
        // What is known of the length survives.
        if call.host.release().refines_unknowns() {
            (sorted.bounds.min, sorted.bounds.max) = (list.bounds.min, list.bounds.max);
        }
        return Ok(call.hidden_as(&call[0], sorted).with_known_length());
    }
    let mut items: Vec<Value> = call[0].items().collect();
    if let Some(culprit) = hidden_part(call) {
        // From the release with refinements, the length survives.
        return match culprit.is_undecided() || call.host.release().refines_unknowns() {
            true => {
                call.assembled(Value::list(Type::String, vec![culprit.hide_as(Hidden::of(Type::String)); items.len()]))
            }
            false => Ok(call.hidden(&culprit, Type::list(Type::String))),
        };
    }
    if items.iter().any(Value::is_null) {
        return invalid("sort cannot sort null");
    }
    items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    call.assembled(Value::list(Type::String, items))
}

/// `anytrue` looks for true among all the elements. `alltrue` looks for false, and stops at the first unknown.
fn find_flag(call: &Call, wanted: bool) -> Outcome {
    let mut culprits = Vec::new();
    for item in call[0].items() {
        match item.is_known() {
            true if item.as_bool().unwrap_or(false) == wanted => return Ok(Value::bool(wanted).computed_from(call)),
            true => {}
            false => {
                culprits.push(item.clone());
                if item.is_unknown() && !wanted {
                    break;
                }
            }
        }
    }
    Ok(match culprits.iter().min_by_key(|culprit| culprit.is_unknown()) {
        Some(culprit) => call.hidden(culprit, Type::Bool),
        None => Value::bool(!wanted).computed_from(call),
    })
}

fn match_keys(call: &Call) -> Outcome {
    let ty = unify(&[call[1].ty(), call[2].ty()]);
    let culprit = outermost_hidden(call);
    let Some(ty) = ty.filter(|_| culprit.is_some() || call[0].items().len() == call[1].items().len()) else {
        return invalid("the lists of matchkeys do not agree");
    };
    if let Some(culprit) = culprit.or_else(|| call[0].find_unknown().filter(|_| call[2].items().len() > 0)) {
        return Ok(call.hidden(&culprit, call[0].ty()));
    }
    if hidden_part(call).is_some() {
        return Ok(call.hidden(&Value::anything(Reason::Function("matchkeys".into())), call[0].ty()));
    }
    let wanted: FxHashSet<_> = call[2].convert(&ty)?.items().map(|key| key.identity()).collect();
    let keys = call[1].convert(&ty)?;
    let matched = call[0].items().zip(keys.items()).filter(|(_, key)| wanted.contains(&key.identity()));
    Ok(Value::sequence(form(&call[0])?, matched.map(|(value, _)| value).collect()).computed_from(call))
}
