//! The order of a set's items.

use std::fmt::Write;

use crate::{Form, Kind, Number, SmolStr, Value};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Bool(bool),
    Number(Number),
    String(SmolStr),
    /// Collections sort as text, so `{ port = 443 }` comes before `{ port = 80 }`.
    Collection(String),
    Hidden,
    Null,
}

/// Sorts the items, and drops those that are certain to repeat another.
pub(crate) fn arrange(items: Vec<Value>) -> Vec<Value> {
    let mut ranked: Vec<(Rank, Value)> = items.into_iter().map(|item| (rank(&item), item)).collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    ranked.dedup_by(|a, b| a.1.is_wholly_known() && a.0 == b.0);
    ranked.into_iter().map(|(_, item)| item).collect()
}

fn rank(item: &Value) -> Rank {
    match &item.kind {
        Kind::Bool(flag) => Rank::Bool(*flag),
        Kind::Number(number) => Rank::Number(number.clone()),
        Kind::String(text) => Rank::String(text.clone()),
        Kind::Sequence(_) | Kind::Mapping(_) => {
            let mut text = String::new();
            spell(item, &mut text);
            Rank::Collection(text)
        }
        Kind::Unknown(..) | Kind::Undecided(..) => Rank::Hidden,
        Kind::Null(_) => Rank::Null,
    }
}

/// The punctuation is chosen to give the order that Terraform's plans show. Equal texts mean equal values.
fn spell(value: &Value, text: &mut String) {
    match &value.kind {
        Kind::Bool(flag) => text.push(if *flag { 'T' } else { 'F' }),
        Kind::Number(number) => text.push_str(&number.to_string()),
        Kind::String(string) => _ = write!(text, "{:?}", string.as_str()),
        Kind::Unknown(..) | Kind::Undecided(..) => text.push('?'),
        Kind::Null(_) => text.push('~'),
        Kind::Sequence(sequence) => {
            let [open, close] = if sequence.form == Form::Tuple { ['<', '>'] } else { ['[', ']'] };
            text.push(open);
            sequence.items.iter().for_each(|item| spell(item, text));
            text.push(close);
        }
        Kind::Mapping(mapping) => {
            let [open, close] = if mapping.element.is_none() { ['<', '>'] } else { ['{', '}'] };
            text.push(open);
            for (key, item) in &mapping.entries {
                _ = write!(text, "{:?}:", key.as_str());
                spell(item, text);
            }
            text.push(close);
        }
    }
    text.push(';');
}
