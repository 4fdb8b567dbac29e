//! Each of the parser's entry points, whose spans must lie on character boundaries.
#![no_main]

use ekslint_syntax::{FileId, JsonKind, parse_expression, parse_file, parse_json, parse_template};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(file) = parse_file(text, FileId(0)) {
        file.body.for_each_value(&mut |value| value.walk(&mut |expr| assert!(text.get(expr.span.range()).is_some())));
    }
    let _ = parse_expression(text, FileId(0));
    let _ = parse_template(text, FileId(0));
    let _ = parse_json(text, FileId(0), JsonKind::Configuration);
});
