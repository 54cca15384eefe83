//! Compiling what a request matches with: its regexes, and its globs.

mod compile;
mod explicit_cr;
mod file_types;
pub(crate) mod glob;
mod line_filter;
mod literals;
mod matchers;
mod prose;
mod regex;
mod rewrite;
mod syntax_error;

pub(crate) use file_types::file_types;
pub use file_types::{file_type_globs, file_type_named};
pub(crate) use line_filter::LineFilter;
pub(crate) use literals::{OpenLetters, RequiredLiterals, fold_ascii_lookalikes};
pub(crate) use matchers::Matchers;
pub(crate) use prose::{ProseForm, ProseMatcher};
pub(crate) use regex::Regex;
