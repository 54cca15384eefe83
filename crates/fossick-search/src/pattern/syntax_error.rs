//! Explaining a regex that does not compile, with the fix.

use regex_syntax::ast::ErrorKind as Syntax;

use crate::error::{Error, ErrorKind};
use crate::limits::COMPILED_REGEX_BYTES;

pub(super) fn from_parser(pattern: &str, error: &regex_syntax::Error) -> Error {
    let advice = match error {
        regex_syntax::Error::Parse(error) => match error.kind() {
            Syntax::UnsupportedLookAround | Syntax::UnsupportedBackreference => {
                "This regex dialect has no look-around or backreferences. \
                 Match the surrounding text instead."
                    .to_owned()
            }
            kind => format!(
                "To match it as text, escape it, as in `{}`, or set `literal`.",
                escaped(pattern, kind, error.span().start.offset)
            ),
        },
        _ => "To match it as text, set `literal`.".to_owned(),
    };
    Error::new(ErrorKind::InvalidPattern, format!("{error}\n{advice}"))
}

pub(super) fn from_compiler(error: &grep_regex::Error) -> Error {
    match error.kind() {
        grep_regex::ErrorKind::NotAllowed(_) => Error::new(
            ErrorKind::InvalidPattern,
            "the pattern has a line end (`\\n`) in it, which no single line can match. \
             Set `multiline` to match across lines.",
        ),
        grep_regex::ErrorKind::Regex(text) if text.contains("size limit") => too_large(),
        _ => Error::new(ErrorKind::InvalidPattern, error.to_string()),
    }
}

pub(super) fn too_large() -> Error {
    Error::too_large("the compiled pattern", COMPILED_REGEX_BYTES, "bytes")
}

/// Mends `pattern` by escaping the character at fault, or all of the pattern if that is not enough.
fn escaped(pattern: &str, fault: &Syntax, at: usize) -> String {
    let mended = match fault {
        Syntax::RepetitionCountDecimalEmpty | Syntax::RepetitionCountUnclosed => {
            pattern.replace('{', r"\{").replace('}', r"\}")
        }
        _ => [&pattern[..at], r"\", &pattern[at..]].concat(),
    };
    let parses = regex_syntax::ast::parse::Parser::new().parse(&mended).is_ok();
    if parses { mended } else { regex_syntax::escape(pattern) }
}
