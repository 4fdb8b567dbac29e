//! JSON, Base64, CSV and URL encodings.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ekslint_value::{Fault, Hidden, Kind, Type, Value};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::call::{Call, Outcome, hidden_part, invalid, string};
use crate::signature::{Function, function};
use crate::sort::Sort::{Any, AnyOrNull, Text};

const QUERY_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(crate) const FUNCTIONS: &[Function] = &[
    function("jsonencode", &[AnyOrNull], Text, json_encode).sees_hidden(),
    function("jsondecode", &[Text], Any, json_decode).may_give_null().typed(|call| {
        let is_string = call[0].hidden().is_some_and(|text| text.bounds.prefix.starts_with('"'));
        Ok(if is_string { Type::String } else { Type::Dynamic })
    }),
    function("csvdecode", &[Text], Any, csv_decode),
    function("base64encode", &[Text], Text, |call| string(BASE64.encode(call.text(0)))),
    function("base64decode", &[Text], Text, |call| {
        String::from_utf8(from_base64(call.text(0))?).map_or(invalid("the decoded bytes are not UTF-8"), string)
    }),
    function("urlencode", &[Text], Text, |call| {
        string(utf8_percent_encode(call.text(0), QUERY_ESCAPED).to_string().replace("%20", "+"))
    }),
    function("urldecode", &[Text], Text, |call| {
        string(percent_decode_str(&call.text(0).replace('+', " ")).decode_utf8_lossy())
    }),
    function("textencodebase64", &[Text, Text], Text, text_encode),
    function("textdecodebase64", &[Text, Text], Text, text_decode),
    // The bytes depend on the compressor.
    function("base64gzip", &[Text], Text, |call| call.unpredictable()),
    function("base64gunzip", &[Text], Text, |call| call.unpredictable()),
];

fn from_base64(text: &str) -> Result<Vec<u8>, Fault> {
    use base64::engine::general_purpose::{GeneralPurpose, PAD};
    let lenient = GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));
    lenient.decode(text.replace(['\r', '\n'], "")).map_err(|_| Fault::invalid("a string is not Base64"))
}

fn text_encode(call: &Call) -> Outcome {
    match call.text(1).to_uppercase().as_str() {
        "UTF-8" => string(BASE64.encode(call.text(0))),
        "UTF-16LE" => string(BASE64.encode(call.text(0).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())),
        _ => call.unpredictable(),
    }
}

fn text_decode(call: &Call) -> Outcome {
    let bytes = from_base64(call.text(0))?;
    let encoding = encoding_rs::Encoding::for_label(call.text(1).as_bytes()).filter(|e| e.name().starts_with("UTF"));
    let text = encoding.and_then(|encoding| encoding.decode_without_bom_handling_and_without_replacement(&bytes));
    text.map_or_else(|| call.unpredictable(), string)
}

fn json_encode(call: &Call) -> Outcome {
    let Some(culprit) = hidden_part(call) else { return Ok(Value::string(to_json(&call[0])).computed_from(call)) };
    let mut hidden = Hidden::not_null(Type::String);
    hidden.bounds.min_characters = 1;
    if call[0].hidden().is_none_or(|own| own.bounds.not_null) {
        hidden.bounds.prefix = match call[0].ty() {
            Type::String => "\"".into(),
            Type::Object(_) | Type::Map(_) => "{".into(),
            Type::Tuple(_) | Type::List(_) | Type::Set(_) => "[".into(),
            _ => "".into(),
        };
    }
    Ok(call.hidden_as(&culprit, hidden))
}

/// A known value as Terraform writes it, with the characters that HTML minds escaped.
pub fn to_json(value: &Value) -> String {
    let quoted = |text: &str| {
        let json = serde_json::Value::from(text).to_string();
        let escaped = ['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().filter(|&c| text.contains(c));
        escaped.fold(json, |json, c| json.replace(c, &format!("\\u{:04x}", u32::from(c))))
    };
    match &value.kind {
        Kind::Bool(flag) => flag.to_string(),
        Kind::Number(number) => number.to_string(),
        Kind::String(text) => quoted(text),
        Kind::Sequence(sequence) => format!("[{}]", sequence.items.iter().map(to_json).collect::<Vec<_>>().join(",")),
        Kind::Mapping(mapping) => {
            let entries = mapping.entries.iter().map(|(key, item)| format!("{}:{}", quoted(key), to_json(item)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        Kind::Null(_) | Kind::Unknown(..) | Kind::Undecided(..) => "null".into(),
    }
}

fn json_decode(call: &Call) -> Outcome {
    match serde_json::from_str(call.text(0)) {
        Ok(json) => Ok(Value::from_json(&json)),
        Err(error) if error.to_string().contains("recursion limit") => call.unpredictable(),
        Err(_) => invalid("a string is not JSON"),
    }
}

fn csv_decode(call: &Call) -> Outcome {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(call.text(0).as_bytes());
    let records = reader.records().collect::<Result<Vec<_>, _>>().unwrap_or_default();
    let Some((header, rows)) = records.split_first() else { return invalid("a string is not CSV with a header") };
    let object = |row: &csv::StringRecord| {
        Value::object(header.iter().zip(row).map(|(name, cell)| (name.into(), Value::string(cell))).collect())
    };
    if object(header).entries().len() < header.len() {
        return invalid("a CSV header repeats a name");
    }
    Ok(Value::list(object(header).ty(), rows.iter().map(object).collect()))
}
