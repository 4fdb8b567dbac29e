//! Functions of strings.

use ekslint_value::{Hidden, Type, Value};
use unicode_segmentation::UnicodeSegmentation;

use crate::call::{Call, Outcome, afford, hidden_part, invalid, string, strings};
use crate::signature::{Function, function};
use crate::sort::Sort::{Flag, Numeric, Text, Texts};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("lower", &[Text], Text, |call| change_case(call, char::to_lowercase)),
    function("upper", &[Text], Text, |call| change_case(call, char::to_uppercase)),
    function("title", &[Text], Text, title),
    function("chomp", &[Text], Text, |call| string(call.text(0).trim_end_matches(['\r', '\n']))),
    function("trimspace", &[Text], Text, |call| string(call.text(0).trim())),
    function("trim", &[Text, Text], Text, |call| string(call.text(0).trim_matches(|c| call.text(1).contains(c)))),
    function("trimprefix", &[Text, Text], Text, |call| {
        string(call.text(0).strip_prefix(call.text(1)).unwrap_or(call.text(0)))
    }),
    function("trimsuffix", &[Text, Text], Text, |call| {
        string(call.text(0).strip_suffix(call.text(1)).unwrap_or(call.text(0)))
    }),
    function("strrev", &[Text], Text, |call| string(call.text(0).graphemes(true).rev().collect::<String>())),
    function("startswith", &[Text, Text], Flag, starts_with).sees_hidden(),
    function("endswith", &[Text, Text], Flag, |call| Ok(Value::bool(call.text(0).ends_with(call.text(1))))),
    function("strcontains", &[Text, Text], Flag, |call| Ok(Value::bool(call.text(0).contains(call.text(1)))))
        .may_give_null(),
    function("substr", &[Text, Numeric, Numeric], Text, substring),
    function("indent", &[Numeric, Text], Text, indent),
    function("split", &[Text, Text], Texts, split),
    function("join", &[Text, Texts], Text, join).then(Texts),
];

/// One character never becomes several, as `ß` does in full Unicode casing.
fn change_case<I: ExactSizeIterator<Item = char>>(call: &Call, change: fn(char) -> I) -> Outcome {
    let single = |c: char| Some(change(c)).filter(|changed| changed.len() == 1).and_then(|mut one| one.next());
    string(call.text(0).chars().map(|c| single(c).unwrap_or(c)).collect::<String>())
}

fn title(call: &Call) -> Outcome {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || (!c.is_ascii() && !c.is_whitespace());
    let previous = std::iter::once(' ').chain(call.text(0).chars());
    let capital = |c: char| c.to_uppercase().next().filter(|_| c.to_uppercase().len() == 1).unwrap_or(c);
    let titled = call.text(0).chars().zip(previous).map(|(c, before)| if is_in_word(before) { c } else { capital(c) });
    string(titled.collect::<String>())
}

fn starts_with(call: &Call) -> Outcome {
    let uses_bounds = call[0].is_undecided() || call.host.release().refines_unknowns();
    let answer = match (call[0].hidden(), call[1].as_str()) {
        (None, Some(wanted)) => Some(call.text(0).starts_with(wanted)),
        (Some(hidden), Some(wanted)) if uses_bounds && hidden.bounds.prefix.starts_with(wanted) => Some(true),
        (Some(hidden), Some(wanted)) if uses_bounds && hidden.bounds.prefix.len() >= wanted.len() => Some(false),
        (Some(hidden), Some(_)) if uses_bounds && hidden.bounds.is_vague => return call.unpredictable(),
        _ => None,
    };
    Ok(match (answer, hidden_part(call)) {
        (None, Some(culprit)) => call.hidden_as(&culprit, Hidden::not_null(Type::Bool)),
        _ => Value::bool(answer == Some(true)).computed_from(call),
    })
}

fn substring(call: &Call) -> Outcome {
    let (characters, offset, length) = (call.text(0).graphemes(true), call.whole(1)?, call.whole(2)?);
    let start = if offset < 0 { offset.saturating_add(characters.clone().count() as i64).max(0) } else { offset };
    // From a negative offset Terraform takes a length of 0 to mean the rest.
    let length = usize::try_from(length).ok().filter(|&length| length > 0 || offset >= 0).unwrap_or(usize::MAX);
    string(characters.skip(start as usize).take(length).collect::<String>())
}

fn indent(call: &Call) -> Outcome {
    let Ok(width) = usize::try_from(call.whole(0)?) else { return invalid("indent needs a positive number") };
    afford(0, width.saturating_mul(call.text(1).matches('\n').count() + 1))?;
    string(call.text(1).replace('\n', &format!("\n{}", " ".repeat(width))))
}

fn split(call: &Call) -> Outcome {
    let pieces = call.text(1).split(call.text(0)).filter(|piece| !(call.text(0).is_empty() && piece.is_empty()));
    afford(pieces.clone().count(), 0)?;
    Ok(strings(pieces))
}

fn join(call: &Call) -> Outcome {
    let items = call[1..].iter().filter_map(Value::as_sequence).flat_map(|list| &list.items);
    let Some(texts) = items.map(Value::as_str).collect::<Option<Vec<_>>>() else {
        return invalid("join cannot join null");
    };
    afford(0, call.text(0).len().saturating_mul(texts.len()))?;
    string(texts.join(call.text(0)))
}
