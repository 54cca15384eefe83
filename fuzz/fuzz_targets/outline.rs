//! Any text in any language has a sound outline. The first two bytes choose a language and a line.
#![no_main]

#[path = "../../crates/fossick-outline/tests/common/invariants.rs"]
mod invariants;

use fossick_outline::Language;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [language, line, text @ ..] = input else { return };
    let languages: Vec<_> = Language::all().collect();
    let language = languages[usize::from(*language) % languages.len()];
    invariants::check(language, text, u64::from(*line));
});
