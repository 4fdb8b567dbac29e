//! `format` and `formatlist`.

use bigdecimal::RoundingMode;
use ekslint_value::{Fault, Hidden, Reason, Type, Value};
use unicode_segmentation::UnicodeSegmentation;

use crate::call::{Call, Outcome, afford, hidden_part, invalid};
use crate::encoding::to_json;
use crate::signature::{Function, function};
use crate::sort::Sort::{AnyOrNull, Text, Texts};

pub(crate) const FUNCTIONS: &[Function] = &[
    function("format", &[Text], Text, format).then(AnyOrNull).sees_hidden(),
    function("formatlist", &[Text], Texts, format_list).then(AnyOrNull).sees_hidden(),
];

fn is_untyped_null(argument: &Value) -> bool {
    argument.is_null() && argument.ty() == Type::Dynamic
}

/// Terraform 1.9 gives up on the result and on its type if an argument has none. 1.5, 1.15 and OpenTofu 1.11 do not.
fn given_up(call: &Call) -> Option<Value> {
    let release = call.host.release();
    if !release.refines_unknowns() || release.is_at_least((1, 10), (0, 0)) {
        return None;
    }
    let untyped = call.iter().find(|argument| argument.is_untyped_unknown() || is_untyped_null(argument))?;
    Some(call.hidden_as(untyped, Hidden::default()))
}

fn format(call: &Call) -> Outcome {
    match given_up(call) {
        Some(result) => Ok(result),
        // Releases after 1.9 may give up on it too.
        None if call.iter().any(is_untyped_null) && hidden_part(call).is_none() => call.unpredictable(),
        None => format_row(call, call),
    }
}

fn format_row(call: &Call, arguments: &[Value]) -> Outcome {
    if let Some(culprit) = hidden_part(arguments) {
        let mut hidden = Hidden::not_null(Type::String);
        hidden.bounds.prefix = ekslint_value::certain_prefix(call.text(0).split('%').next().unwrap_or_default());
        return Ok(Value::hidden_result("format", arguments, &culprit, hidden));
    }
    match render(call.text(0), &arguments[1..])? {
        Some(text) => Ok(Value::string(text).computed_from(arguments)),
        None => call.unpredictable(),
    }
}

fn format_list(call: &Call) -> Outcome {
    if let Some(result) = given_up(call) {
        return Ok(result);
    }
    let mut lengths = call.iter().filter_map(|argument| match argument.hidden().map(|hidden| &hidden.ty) {
        Some(Type::Tuple(types)) => Some(types.len()),
        _ => argument.as_sequence().filter(|_| argument.unsettled_member().is_none()).map(|list| list.items.len()),
    });
    let length = lengths.next().unwrap_or(1);
    if lengths.any(|other| other != length) && !call.iter().any(Value::is_untyped_unknown) {
        return invalid("the lists of formatlist differ in length");
    }
    let may_be_list = |argument: &&Value| {
        argument
            .hidden()
            .is_some_and(|hidden| matches!(hidden.ty, Type::Dynamic | Type::List(_) | Type::Set(_) | Type::Tuple(_)))
    };
    let mut culprits: Vec<Value> = call.iter().filter(may_be_list).cloned().collect();
    culprits.extend(call.iter().filter_map(Value::unsettled_member).chain(hidden_part(&call[..1])));
    if let Some(culprit) = hidden_part(&culprits) {
        return Ok(call.hidden(&culprit, Type::list(Type::String)));
    }
    let (mut rows, mut weight) = (Vec::new(), 0);
    let has_several_lists = call.iter().filter_map(Value::as_sequence).nth(1).is_some();
    let mut may_be_out_of_step = false;
    for position in 0..length {
        let row: Vec<_> = call.iter().map(|argument| argument.item(position).unwrap_or(argument.clone())).collect();
        let row = format_row(call, &row)?;
        // After an unknown row, Terraform reads some of the lists at the wrong position.
        let row =
            if may_be_out_of_step { call.hidden(&Value::anything(Reason::NotModelled), Type::String) } else { row };
        may_be_out_of_step |= has_several_lists && row.is_unknown();
        weight += row.contents().weight as usize;
        afford(weight, 0)?;
        rows.push(if row.is_unknown() { row.hide_as(unrefined(&row)) } else { row });
    }
    call.assembled(Value::list(Type::String, rows))
}

fn unrefined(row: &Value) -> Hidden {
    Hidden { identity: row.identity(), ..Hidden::not_null(Type::String) }
}

/// A verb such as `%-5.2f`.
#[derive(Default)]
struct Verb<'a> {
    flags: &'a str,
    width: Option<usize>,
    precision: Option<usize>,
    argument: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// Reads what follows a `%`, and moves `rest` past it.
    fn read(rest: &mut &'a str) -> Option<Verb<'a>> {
        let mut take = |start: &str, characters: &str, end: &str| {
            let after_start = rest.strip_prefix(start)?;
            let after = after_start.trim_start_matches(|c| characters.contains(c));
            *rest = after.strip_prefix(end)?;
            Some(&after_start[..after_start.len() - after.len()])
        };
        let flags = take("", "+- #0", "")?;
        let [width, precision, argument] = [("", ""), (".", ""), ("[", "]")]
            .map(|(start, end)| take(start, "0123456789", end).and_then(|digits| digits.parse().ok()));
        let letter = rest.chars().next()?;
        *rest = &rest[letter.len_utf8()..];
        Some(Verb { flags, width, precision, argument, letter })
    }

    /// None for a form that is not modelled.
    fn apply(&self, value: &Value) -> Result<Option<String>, Fault> {
        let has = |flag| self.flags.contains(flag);
        afford(0, self.width.max(self.precision).unwrap_or(0))?;
        let as_text = || Ok::<_, Fault>(value.convert(&Type::String)?.as_str().unwrap_or_default().to_owned());
        let clipped =
            |text: String| text.graphemes(true).take(self.precision.unwrap_or(usize::MAX)).collect::<String>();
        let text = match self.letter {
            'v' if value.as_number().is_some() => return Ok(self.plain_number(value)),
            'v' if value.as_str().is_some() && !has('#') => as_text()?,
            'v' => to_json(value),
            _ if value.is_null() => return invalid("format cannot write null with this verb"),
            's' => clipped(as_text()?),
            'q' => to_json(&Value::string(clipped(as_text()?))),
            't' => return Ok(value.convert(&Type::Bool)?.as_bool().map(|flag| flag.to_string())),
            'd' | 'b' | 'o' | 'x' | 'X' | 'f' => return self.number(&value.convert(&Type::Number)?),
            'e' | 'E' | 'g' | 'G' => return Ok(None),
            _ => return invalid("format has no such verb"),
        };
        Ok(Some(self.pad(&text)))
    }

    /// Terraform switches to an exponent for very large and very small numbers.
    fn plain_number(&self, value: &Value) -> Option<String> {
        let text = value.as_number()?.to_string();
        let whole_digits = text.trim_start_matches('-').split('.').next()?.len();
        (whole_digits <= 6 && text.len() < 16 && !text.contains("0.0000")).then(|| self.pad(&text))
    }

    fn number(&self, value: &Value) -> Result<Option<String>, Fault> {
        let Some(number) = value.as_number().filter(|_| !self.flags.contains('#')) else { return Ok(None) };
        let decimal = number.to_decimal();
        let (sign, size) = (decimal.sign(), decimal.abs());
        let digits = if self.letter == 'f' {
            let places = self.precision.unwrap_or(6).min(1000) as i64;
            let [up, down] = [RoundingMode::HalfUp, RoundingMode::HalfDown].map(|m| size.with_scale_round(places, m));
            // A tie is broken by the number's binary form.
            if up != down {
                return Ok(None);
            }
            up.to_plain_string()
        } else if size.is_integer() {
            let radix = [('b', 2), ('o', 8), ('d', 10)].iter().find(|(c, _)| *c == self.letter).map_or(16, |r| r.1);
            let digits = size.with_scale(0).into_bigint_and_scale().0.to_str_radix(radix);
            let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
            zeros + &if self.letter == 'X' { digits.to_uppercase() } else { digits }
        } else {
            return invalid("format needs a whole number for this verb");
        };
        let positive = ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or("");
        let sign = if sign == bigdecimal::num_bigint::Sign::Minus { "-" } else { positive };
        Ok(Some(match self.width {
            Some(width) if self.flags.contains('0') && !self.flags.contains('-') => {
                format!("{sign}{}{digits}", "0".repeat(width.saturating_sub(sign.len() + digits.len())))
            }
            _ => {
                Verb { flags: if self.flags.contains('-') { "-" } else { "" }, ..*self }.pad(&format!("{sign}{digits}"))
            }
        }))
    }

    fn pad(&self, text: &str) -> String {
        let missing = self.width.map_or(0, |width| width.saturating_sub(text.graphemes(true).count()));
        let padding = if self.flags.contains('0') { "0" } else { " " }.repeat(missing);
        if self.flags.contains('-') { format!("{text}{padding}") } else { format!("{padding}{text}") }
    }
}

fn render(mut rest: &str, values: &[Value]) -> Result<Option<String>, Fault> {
    let (mut text, mut next, mut used) = (String::new(), 1, 0);
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        rest = after;
        let Some(verb) = Verb::read(&mut rest) else { return invalid("a format ends inside a verb") };
        if verb.letter == '%' {
            text.push('%');
            continue;
        }
        let position = verb.argument.unwrap_or(next);
        let Some(value) = values.get(position.wrapping_sub(1)) else { return invalid("format has too few values") };
        let Some(piece) = verb.apply(value)? else { return Ok(None) };
        text += &piece;
        afford(0, text.len())?;
        (next, used) = (position + 1, used.max(position));
    }
    if used < values.len() { invalid("format has too many values") } else { Ok(Some(text + rest)) }
}
