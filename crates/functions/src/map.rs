//! Functions of maps and objects.

use std::collections::BTreeMap;

use ekslint_value::{Fault, Hidden, Kind, Mapping, SmolStr, Type, Value};

use crate::call::{Call, Outcome, afford, hidden_part, invalid, outermost_hidden, strings};
use crate::signature::{Function, function};
use crate::sort::Sort::{self, Any, AnyOrNull, Ordered, Text, Texts, TextsByKey};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("keys", &[Sort::Mapping], Any, keys).sees_hidden(),
    function("values", &[Sort::Mapping], Any, values).shallow().typed(crate::list::list_of_elements).keeps_shape(),
    function("lookup", &[Sort::Mapping, Text], Any, lookup).then(AnyOrNull).sees_hidden().may_give_null(),
    function("merge", &[], Any, merge).then(AnyOrNull).sees_hidden(),
    function("zipmap", &[Texts, Ordered], Any, |call| zip(call, &call[0], &call[1]))
        .shallow()
        .typed(|arguments| Ok(map_of_elements(&arguments[1])))
        .keeps_shape(),
    function("transpose", &[TextsByKey], TextsByKey, transpose),
    // Removed in Terraform 0.15.
    function("map", &[], Any, pairs).then(AnyOrNull).sees_hidden(),
];

fn mapping(value: &Value) -> Result<&Mapping, Fault> {
    value.as_mapping().ok_or(Fault::invalid("a function needs a map or an object"))
}

/// The result for an object whose attributes cannot be listed.
fn unlisted(call: &Call, open: &Value) -> Outcome {
    Ok(call.hidden(&open.hide_as(Hidden::default()), Type::Dynamic))
}

fn keys(call: &Call) -> Outcome {
    match call[0].hidden().map(|hidden| &hidden.ty) {
        Some(Type::Object(fields)) => {
            return call
                .assembled(Value::tuple(fields.iter().map(|field| Value::string(field.name.clone())).collect()));
        }
        Some(Type::Map(_)) => return Ok(call.hidden(&call[0], Type::list(Type::String))),
        Some(_) => return Ok(call.hidden(&call[0], Type::Dynamic)),
        None if call[0].rest().is_some() => return unlisted(call, &call[0]),
        None => {}
    }
    let key = |(key, item): (SmolStr, Value)| Value { origin: item.origin, ..Value::string(key) };
    let keys = call[0].entries().map(key).collect();
    call.assembled(if mapping(&call[0])?.element.is_some() {
        Value::list(Type::String, keys)
    } else {
        Value::tuple(keys)
    })
}

fn values(call: &Call) -> Outcome {
    let items = call[0].parts_where(|_| true);
    match mapping(&call[0])? {
        Mapping { rest: Some(_), .. } => unlisted(call, &call[0]),
        Mapping { element: Some(element), .. } => call.assembled(Value::list(element.clone(), items)),
        _ => call.assembled(Value::tuple(items)),
    }
}

fn lookup(call: &Call) -> Outcome {
    if call.len() > 3 {
        return invalid("lookup takes at most three arguments");
    }
    if let Some(outcome) = call.by_shape().filter(|_| call[0].is_unknown()) {
        return outcome;
    }
    // Early releases give up if any part of the map is unknown.
    let is_early = !call.host.release().is_at_least((0, 15), (0, 0));
    let culprit = outermost_hidden(&call[..2]).or_else(|| call[0].find_unknown().filter(|_| is_early));
    if let Some(culprit) = culprit {
        let element = if let Type::Map(element) = call[0].ty() { Type::clone(&element) } else { Type::Dynamic };
        call.get(2).map(|default| default.convert(&element)).transpose()?;
        return Ok(call.hidden_as(&culprit, Hidden::of(element)));
    }
    let element = mapping(&call[0])?.element.as_ref().unwrap_or(&Type::Dynamic);
    let default = call.get(2).map(|default| default.convert(element)).transpose()?;
    let found = call[0].get(call.text(1)).or(default).ok_or(Fault::invalid("lookup does not find the key"))?;
    Ok(found.sensitive_if(call[0].sensitive || call[1].sensitive))
}

fn merge(call: &Call) -> Outcome {
    let is_fit = |argument: &Value| {
        Sort::Mapping.admits(argument)
            || matches!(argument.kind, Kind::Null(Type::Dynamic | Type::Map(_) | Type::Object(_)))
    };
    if !call.iter().take_while(|argument| argument.is_known() || argument.ty() != Type::Dynamic).all(is_fit) {
        return invalid("merge needs maps or objects");
    }
    if let Some(culprit) = outermost_hidden(call) {
        if call.iter().all(|argument| argument.ty() != Type::Dynamic)
            && let Some(outcome) = call.by_shape()
        {
            return outcome;
        }
        let ty = call[0].ty();
        let is_one_type = call.iter().all(|argument| argument.ty() == ty) && matches!(ty, Type::Map(_));
        return Ok(call.hidden(&culprit, if is_one_type { ty } else { Type::Dynamic }));
    }
    if let Some(Kind::Null(ty @ Type::Object(fields))) = call.first().map(|first| &first.kind)
        && !fields.is_empty()
        && call.iter().all(|argument| argument.is_null() && argument.ty() == *ty)
    {
        return invalid("Terraform's merge breaks down on null objects that all have one type");
    }
    let given = call.iter().filter(|argument| !argument.is_null());
    let mappings = given.clone().map(mapping).collect::<Result<Vec<_>, _>>()?;
    if let Some(open) = given.clone().find(|argument| argument.rest().is_some()) {
        return unlisted(call, open);
    }
    afford(mappings.iter().map(|mapping| mapping.entries.len()).sum(), 0)?;
    let element = mappings.first().and_then(|first| first.element.clone());
    let is_same_map = |argument: &Value| match argument.as_mapping() {
        Some(mapping) => mapping.element == element,
        None => argument.ty().element() == element.as_ref(),
    };
    let element = element.clone().filter(|_| call.iter().all(is_same_map));
    call.assembled(Value::mapping(element, given.flat_map(Value::entries).collect(), None))
}

fn map_of_elements(list: &Value) -> Type {
    list.ty().element().cloned().map(Type::map).unwrap_or_default()
}

fn zip(call: &Call, keys: &Value, values: &Value) -> Outcome {
    if let Some(culprit) = hidden_part(std::slice::from_ref(keys)) {
        return Ok(call.hidden(&culprit, map_of_elements(values)));
    }
    let names = keys.items().map(|key| key.as_str().map(SmolStr::from)).collect::<Option<Vec<_>>>();
    let fits = |names: &Vec<_>| values.as_sequence().is_some_and(|list| list.items.len() == names.len());
    let Some(names) = names.filter(|names| fits(names) && !values.is_set()) else {
        return invalid("a map needs a key that is not null for each value");
    };
    let map = Value::mapping(values.ty().element().cloned(), names.into_iter().zip(values.items()).collect(), None);
    call.assembled(map.sensitive_if(keys.has_sensitive()))
}

fn pairs(call: &Call) -> Outcome {
    let every_other = |first| Value::tuple(call.iter().skip(first).step_by(2).cloned().collect());
    zip(call, &every_other(0).convert(&Type::list(Type::String))?, &every_other(1))?.convert(&Type::map(Type::Dynamic))
}

fn transpose(call: &Call) -> Outcome {
    let lists = Type::list(Type::String);
    let mut transposed: BTreeMap<SmolStr, Vec<SmolStr>> = BTreeMap::new();
    for (key, list) in call[0].entries() {
        if list.is_null() || list.items().any(|item| item.is_null()) {
            return invalid("transpose cannot take null");
        }
        for item in list.items() {
            transposed.entry(item.as_str().unwrap_or_default().into()).or_default().push(key.clone());
        }
    }
    Ok(Value::map(lists, transposed.into_iter().map(|(key, list)| (key, strings(list))).collect()))
}
