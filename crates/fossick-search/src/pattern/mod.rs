//! Compiling what a request matches with: its regexes, and its globs.

mod explicit_cr;
pub(crate) mod glob;
mod literals;
mod regex;
mod syntax_error;

pub(crate) use literals::{RequiredLiterals, fold_ascii_lookalikes};
pub(crate) use regex::Regex;
