//! A plan or plan file, from its bytes to the lints' findings.
#![no_main]

use std::path::Path;

use ekslint_plan::PlanText;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = Path::new("plan");
    let _ = ekslint_plan::read_snapshot(path, bytes, Path::new("/ekslint-fuzz"));
    for plan in PlanText::decode(path, bytes.into()).plans().unwrap_or_default() {
        ekslint_lints::run(&ekslint_lints::all().collect::<Vec<_>>(), &plan.deployment);
    }
});
