//! A root module, from its text to the lints' findings.
#![no_main]

use std::path::Path;
use std::rc::Rc;

use ekslint_config::{Options, Snapshot, load};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The text is in memory, under a folder that does not exist, so no function finds a file to read.
    let root = Path::new("/ekslint-fuzz/root");
    let snapshot = Snapshot { files: [(root.join("main.tf"), text.to_owned())].into(), manifest: "[]".into() };
    let Ok(configuration) = load(root, &Options { snapshot: Some(&snapshot), ..Options::default() }) else { return };
    let configuration = Rc::new(configuration);
    let Ok(mut deployment) = ekslint_eval::evaluate(&configuration, None, root) else { return };
    deployment.outline = ekslint_outline::outline(&configuration);
    ekslint_lints::run(&ekslint_lints::all().collect::<Vec<_>>(), &deployment);
    ekslint_eval::predicted_plan(&deployment);
});
