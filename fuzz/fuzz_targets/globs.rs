//! Any text as a glob: split at its commas, its braces and its base, and matched.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|glob: &str| {
    fossick_fuzz::call("glob", &json!({"pattern": glob}));
    fossick_fuzz::call("grep", &json!({"pattern": ".", "glob": glob}));
});
