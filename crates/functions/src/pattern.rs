//! Functions that take regular expressions.

use std::cell::RefCell;

use ekslint_value::{Field, Kind, Type, Value};
use regex::{Captures, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use crate::call::{Call, Outcome, afford, invalid, string};
use crate::signature::{Function, function};
use crate::sort::Sort::{Any, List, Text};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("regex", &[Text, Text], Any, first_match).typed(|arguments| Ok(match_type(&arguments[0]))),
    function("regexall", &[Text, Text], List, all_matches).typed(|arguments| Ok(Type::list(match_type(&arguments[0])))),
    function("replace", &[Text, Text, Text], Text, replace),
];

const MAX_COMPILED_BYTES: usize = 1 << 20;
const MAX_CACHED: usize = 200;

thread_local! {
    static COMPILED: RefCell<FxHashMap<String, Option<Regex>>> = RefCell::default();
}

/// None for a pattern that this engine refuses, which Terraform's may still accept.
fn compile(pattern: &str) -> Option<Regex> {
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > MAX_CACHED {
            compiled.clear();
        }
        let build = || RegexBuilder::new(&translate(pattern)).size_limit(MAX_COMPILED_BYTES).build().ok();
        compiled.entry(pattern.into()).or_insert_with(build).clone()
    })
}

/// In Terraform's dialect the short classes are ASCII, `\<` is a plain character, and classes do not nest.
fn translate(pattern: &str) -> String {
    let (mut translated, mut characters, mut in_class) = (String::new(), pattern.chars().peekable(), false);
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some('d') => translated += "[0-9]",
                Some('D') => translated += "[^0-9]",
                Some('w') => translated += "[0-9A-Za-z_]",
                Some('W') => translated += "[^0-9A-Za-z_]",
                Some('s') => translated += r"[\t\n\f\r ]",
                Some('S') => translated += r"[^\t\n\f\r ]",
                Some(plain @ ('<' | '>')) => translated.push(plain),
                other => translated.extend(['\\'].into_iter().chain(other)),
            },
            '[' if in_class && characters.peek() == Some(&':') => {
                translated.push('[');
                translated.extend(characters.by_ref().take_while(|&c| c != ']').chain([']']));
            }
            '[' | '&' | '~' if in_class => translated.extend(['\\', character]),
            '[' => {
                in_class = true;
                translated.push('[');
                translated.extend(characters.next_if_eq(&'^'));
                translated.extend(characters.next_if_eq(&']'));
            }
            _ => {
                in_class &= character != ']';
                translated.push(character);
            }
        }
    }
    translated
}

fn match_type(pattern: &Value) -> Type {
    let Some(regex) = pattern.as_str().and_then(compile) else { return Type::Dynamic };
    let field = |name: &str| Field { name: name.into(), ty: Type::String, default: None };
    let named: Vec<Field> = regex.capture_names().flatten().map(field).collect();
    match regex.captures_len() - 1 {
        0 => Type::String,
        groups if named.is_empty() => Type::Tuple(vec![Type::String; groups].into()),
        _ => Type::object(named),
    }
}

fn captured(regex: &Regex, captures: &Captures) -> Outcome {
    let null = || Value::of(Kind::Null(Type::String));
    let groups = captures.iter().skip(1).map(|group| group.map_or_else(null, |group| Value::string(group.as_str())));
    let names: Vec<&str> = regex.capture_names().flatten().collect();
    match (names.len(), captures.len() - 1) {
        (_, 0) => string(&captures[0]),
        (0, _) => Ok(Value::tuple(groups.collect())),
        (named, all) if named == all => Ok(Value::object(names.into_iter().map(Into::into).zip(groups).collect())),
        _ => invalid("a pattern mixes named and unnamed groups"),
    }
}

fn first_match(call: &Call) -> Outcome {
    let Some(regex) = compile(call.text(0)) else { return call.unpredictable() };
    regex.captures(call.text(1)).map_or(invalid("a pattern does not match"), |found| captured(&regex, &found))
}

fn all_matches(call: &Call) -> Outcome {
    let Some(regex) = compile(call.text(0)) else { return call.unpredictable() };
    afford(regex.find_iter(call.text(1)).count().saturating_mul(regex.captures_len()), 0)?;
    let matches = regex.captures_iter(call.text(1)).map(|found| captured(&regex, &found));
    let matches = matches.collect::<Result<Vec<_>, _>>()?;
    Ok(Value::list(match_type(&call[0]), matches))
}

fn replace(call: &Call) -> Outcome {
    let (text, search, replacement) = (call.text(0), call.text(1), call.text(2));
    let Some(pattern) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        afford(0, text.matches(search).count().saturating_mul(replacement.len()))?;
        return string(text.replace(search, replacement));
    };
    let Some(regex) = compile(pattern) else { return call.unpredictable() };
    let copies = text.len().saturating_mul(replacement.matches('$').count());
    afford(0, regex.find_iter(text).count().saturating_mul(replacement.len()).saturating_add(copies))?;
    string(regex.replace_all(text, replacement))
}
