//! A deployment in the shape of plan JSON.

use ekslint_model::{Action, Deployment, Mode, Resource};
use ekslint_value::{Kind, Value};
use serde_json::{Map, Value as Json, json};

/// The instances that a plan would list. Masks say what is unknown, undecided or sensitive; `after` has none of those.
pub fn predicted_plan(deployment: &Deployment) -> Json {
    let is_listed = |resource: &&Resource| resource.mode == Mode::Managed || resource.action == Action::Read;
    let changes: Vec<Json> = deployment.all().iter().filter(is_listed).map(change).collect();
    json!({ "resource_changes": changes, "complete": !deployment.unlisted.any_type && deployment.unlisted.types.is_empty() })
}

fn change(resource: &Resource) -> Json {
    let [after, after_unknown, after_undecided, after_sensitive] = split(&resource.after);
    json!({
        "address": resource.address.as_str(),
        "mode": if resource.mode == Mode::Managed { "managed" } else { "data" },
        "type": resource.type_name.as_str(),
        "name": resource.name.as_str(),
        "change": {
            "after": after,
            "after_unknown": after_unknown,
            "after_undecided": after_undecided,
            "after_sensitive": after_sensitive,
        },
    })
}

/// The known part of a value, then its unknown, undecided and sensitive masks.
fn split(value: &Value) -> [Json; 4] {
    let leaf = |json: Json| [json, value.is_unknown().into(), value.is_undecided().into(), value.sensitive.into()];
    match &value.kind {
        _ if value.sensitive => leaf(Json::Null),
        Kind::Bool(flag) => leaf((*flag).into()),
        Kind::Number(number) => leaf(number.to_string().parse().map_or(Json::Null, Json::Number)),
        Kind::String(text) => leaf(text.as_str().into()),
        Kind::Null(_) | Kind::Unknown(..) | Kind::Undecided(..) => leaf(Json::Null),
        Kind::Sequence(sequence) => {
            let mut sides: [Vec<Json>; 4] = Default::default();
            for item in &sequence.items {
                sides.iter_mut().zip(split(item)).for_each(|(side, part)| side.push(part));
            }
            sides.map(Json::Array)
        }
        Kind::Mapping(mapping) => {
            let listed = mapping.entries.iter().map(|(name, _)| name.clone());
            let mut sides: [Map<String, Json>; 4] = Default::default();
            for name in listed.chain(mapping.rest.iter().flat_map(|rest| rest.names())) {
                let Some(item) = value.get(&name) else { continue };
                for (side, part) in split(&item).into_iter().enumerate() {
                    let is_telling = if side == 0 { item.is_known() && !item.sensitive } else { part != false };
                    if is_telling {
                        sides[side].insert(name.to_string(), part);
                    }
                }
            }
            sides.map(Json::Object)
        }
    }
}
