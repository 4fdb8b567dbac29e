//! A root module, from its text to the rendered report.
#![no_main]

use ekslint_engine::{Options, check_texts};
use ekslint_report::{Format, render};

// The engine catches a panic, but the fuzzer's panic hook aborts before that.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut report = check_texts(&Options::default(), &[("main.tf", text)]);
    // Writing every lint's page into SARIF would take most of the fuzzer's time.
    report.lints.retain(|page| report.diagnostics.iter().any(|diagnostic| diagnostic.lint == page.name));
    for format in Format::ALL {
        render(format, &report, &mut std::io::sink()).unwrap();
    }
});
