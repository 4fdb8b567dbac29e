//! SARIF 2.1.0, within what GitHub code scanning accepts.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::text::{level_name, plain};
use crate::{Diagnostic, Label, LintPage, Location, Report, gap_lines, unreadable_lines};

/// GitHub rejects a run with more results.
const MAX_RESULTS: usize = 25_000;
/// Later results go without their flows, which keeps the file far below GitHub's 10 MB once compressed.
const MAX_RESULTS_WITH_FLOWS: usize = 5_000;
const URI_ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub(crate) fn document(report: &Report) -> Json {
    let results = report.worst_first().take(MAX_RESULTS).enumerate();
    let results: Vec<Json> =
        results.map(|(number, found)| result(report, found, number < MAX_RESULTS_WITH_FLOWS)).collect();
    let notification = |level: &str, text: String| json!({ "level": level, "message": message(&text) });
    let left_out = report.diagnostics.len() - results.len();
    let notifications: Vec<Json> = (unreadable_lines(report).into_iter().map(|line| notification("error", line)))
        .chain(gap_lines(report).into_iter().map(|line| notification("warning", format!("not checked: {line}"))))
        .chain((left_out > 0).then(|| notification("warning", format!("{left_out} more findings are left out"))))
        .collect();
    let mut document = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "ekslint",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": report.lints.iter().map(rule).collect::<Vec<_>>(),
            }},
            "invocations": [{
                "executionSuccessful": report.unreadable.is_empty(),
                "toolExecutionNotifications": notifications,
            }],
            "columnKind": "utf16CodeUnits",
        }],
    });
    document["runs"][0]["results"] = results.into();
    document
}

fn rule(lint: &LintPage) -> Json {
    json!({
        "id": lint.name,
        "shortDescription": { "text": lint.summary },
        "fullDescription": { "text": lint.summary },
        "help": { "text": lint.page, "markdown": lint.page },
        "defaultConfiguration": { "level": level_name(lint.level) },
    })
}

/// SARIF reads `[text](target)` in a message as a link, and `{0}` as a placeholder.
fn message(text: &str) -> Json {
    let is_placeholder = |(at, _): (usize, &str)| text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let text = if text.match_indices('{').any(is_placeholder) {
        text.replace('{', "{{").replace('}', "}}")
    } else {
        text.into()
    };
    json!({ "text": text.replace("](", "\\](") })
}

fn physical(report: &Report, location: &Location) -> Json {
    let uri = utf8_percent_encode(&report.folders.path_in_repository(&location.path), URI_ESCAPED).to_string();
    json!({
        "artifactLocation": { "uri": uri },
        "region": {
            "startLine": location.start.line,
            "startColumn": location.start.utf16_column,
            "endLine": location.end.line,
            "endColumn": location.end.utf16_column,
        },
    })
}

fn result(report: &Report, diagnostic: &Diagnostic, with_flow: bool) -> Json {
    let labelled = |label: &Label| {
        let text = if label.text.is_empty() { "Terraform meets the fault here".into() } else { plain(&label.text) };
        json!({ "physicalLocation": physical(report, &label.location), "message": message(&text) })
    };
    let mut result = json!({
        "ruleId": diagnostic.lint,
        "level": level_name(diagnostic.level),
        "message": message(&diagnostic.lines().join("\n")),
        "locations": [{ "physicalLocation": physical(report, &diagnostic.location) }],
        "partialFingerprints": { "ekslint/v1": diagnostic.fingerprint },
    });
    let way = diagnostic.way();
    if with_flow && way.len() > 1 {
        let steps: Vec<Json> = way.into_iter().map(|step| json!({ "location": labelled(step) })).collect();
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps }] }]);
    }
    if with_flow && !diagnostic.related.is_empty() {
        // The ids keep the entries distinct, as the schema demands.
        let numbered = diagnostic.related.iter().enumerate().map(|(id, label)| {
            let mut related = labelled(label);
            related["id"] = id.into();
            related
        });
        result["relatedLocations"] = numbered.collect();
    }
    result
}
