//! What `unknown-for-each` and `unknown-count` share.

use ekslint_model::{At, Cause, Deployment, Failure, FailureKind, Finding, Level, When, without_keys};

/// `what` is such as "the for_each keys".
pub fn findings(deployment: &Deployment, kind: &FailureKind, what: &str, remedy: &str) -> Vec<Finding> {
    let failures = deployment.failures.iter().filter(|failure| failure.kind == *kind);
    failures.map(|failure| finding(deployment, failure, what, remedy)).collect()
}

fn finding(deployment: &Deployment, failure: &Failure, what: &str, remedy: &str) -> Finding {
    let (cause, label, help) = match failure.values.first().and_then(|value| value.cause()) {
        Some(Cause::Deferred { data, waits_for, depends_on: Some(span) }) if deployment.is_editable(*span) => (
            "`depends_on`".to_owned(),
            format!("puts off reading {} until {waits_for} is applied", short(data)),
            "remove this depends_on; passing an attribute of the other resource as an input gives the same order"
                .into(),
        ),
        Some(Cause::Deferred { data, waits_for, .. }) => (
            format!("`{}`", short(data)),
            format!("is read only during apply, after {waits_for}"),
            format!("{remedy}; or use {waits_for} itself in place of the data source"),
        ),
        Some(Cause::Resource(source)) => {
            let name = format!("{}.{}", without_keys(&source.resource), source.attribute);
            (format!("`{name}`"), "carries a value that is known only after apply".into(), remedy.into())
        }
        Some(Cause::Function(name)) => (format!("`{name}()`"), "is unknown in every plan".into(), remedy.into()),
        Some(Cause::Plan) | None => ("a value".into(), "is known only after apply".into(), remedy.into()),
    };
    let (level, prefix) =
        if failure.when == When::Rebuild { (Level::Warning, "fails on a rebuild: ") } else { (Level::Error, "") };
    let mut finding = Finding::new(
        level,
        At::failure(failure).or_depends_on(),
        format!("{prefix}{cause} makes {what} unknown until apply"),
    )
    .label(label)
    .end_label("Terraform needs this while planning")
    .help(help);
    if failure.is_cured_by_upgrade {
        finding = finding
            .note(format!("this depends on the version: it fails on {}, and not on the newest", deployment.release));
    }
    match failure.when {
        When::FirstApply => finding.on_first_apply(),
        When::Rebuild => finding.note("it works today only because the value is already in the state"),
        When::Now | When::Teardown => finding,
    }
}

/// An address without its modules.
fn short(address: &str) -> String {
    let block = without_keys(address);
    block.rfind("data.").map_or(block.clone(), |at| block[at..].into())
}
