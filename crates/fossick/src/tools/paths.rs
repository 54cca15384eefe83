//! Paths that start at a virtual root, or end with a place in the file, as compilers and editors write them.
//!
//! The engine itself reads the other spellings of a path, such as `~/a` and `file:///a`.

use std::path::Path;

use fossick_search::{Error, ErrorKind, Hint, without_quotes};

use super::{Call, CallOptions, Tools};

/// How much of the end of a path is searched for a colon that starts a place: more than any lines and
/// columns take.
const MAX_PLACE_BYTES: usize = 48;

/// A place in a file, written after its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place<'a> {
    /// Some lines: `a.ts:12`, `a.ts:12-40`, `a.ts#L12-L40`, or with a column `a.ts:12:5` and `a.ts(12,5)`.
    Lines { first: i64, last: Option<i64> },
    /// A definition, as in `a.py::TestTide::test_low`.
    Symbol(&'a str),
}

impl Tools {
    /// A path that a model wrote, as the engine takes it.
    pub(super) fn below_virtual_root<'a>(
        &self,
        written: &'a str,
        options: &CallOptions,
    ) -> &'a str {
        let unquoted = without_quotes(written);
        if !self.settings.virtual_root || !unquoted.starts_with('/') {
            return written;
        }
        // Results give the paths in further roots as they really are.
        let path = Path::new(unquoted);
        let is_allowed =
            self.engine.is_in_a_root(path) || options.allow.iter().any(|it| path.starts_with(it));
        if is_allowed && !path.starts_with(self.engine.root()) {
            return written;
        }
        unquoted.trim_start_matches('/')
    }

    /// `error`, without the real root that a refusal names, if the model knows only a virtual one.
    pub(super) fn without_real_root(&self, error: Error) -> Error {
        if self.settings.virtual_root && error.kind() == ErrorKind::Denied {
            return Error::new(
                ErrorKind::Denied,
                "that path is outside /, or the host's policy denies it",
            );
        }
        error
    }
}

/// Splits `written` into a path and a place, unless a file really has all of it as its name.
pub(super) fn split_place<'a>(
    written: &'a str,
    call: &Call<'_>,
) -> Result<(&'a str, Option<Place<'a>>), Error> {
    let written = call.tools.below_virtual_root(written, call.options);
    let Some((path, place)) = parse(written.trim_end()) else { return Ok((written, None)) };
    match call.tools.engine.look_up(Path::new(written), &call.token) {
        Ok(_) => Ok((written, None)),
        // With its place, a name may be too long for the system.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidArgument) => {
            Ok((path, Some(place)))
        }
        // The user is to be asked about the file, and not about one of its lines.
        Err(error) if matches!(error.hint(), Some(Hint::Outside(_))) => Ok((path, Some(place))),
        Err(error) => Err(error),
    }
}

fn parse(written: &str) -> Option<(&str, Place<'_>)> {
    let written = without_quotes(written);
    let parsers = [after_hash, in_parentheses, after_colon, after_two_colons];
    parsers.iter().find_map(|parser| parser(written)).filter(|(path, _)| !path.is_empty())
}

fn after_hash(written: &str) -> Option<(&str, Place<'_>)> {
    let (path, lines) = written.rsplit_once('#')?;
    Some((path, range(lines)?))
}

fn in_parentheses(written: &str) -> Option<(&str, Place<'_>)> {
    let (path, inside) = written.trim_end_matches(':').strip_suffix(')')?.rsplit_once('(')?;
    // In `report (2)`, the number is part of a copy's name.
    if path.ends_with(' ') {
        return None;
    }
    Some((path, Place::Lines { first: line(inside)?, last: None }))
}

fn after_colon(written: &str) -> Option<(&str, Place<'_>)> {
    let written = written.strip_suffix(':').unwrap_or(written);
    let first = written.floor_char_boundary(written.len().saturating_sub(MAX_PLACE_BYTES));
    let mut colons = written[first..].match_indices(':').map(|(at, _)| first + at);
    colons.find_map(|at| Some((&written[..at], range(&written[at + 1..])?)))
}

fn after_two_colons(written: &str) -> Option<(&str, Place<'_>)> {
    let (path, name) = written.split_once("::")?;
    if name.is_empty() { None } else { Some((path, Place::Symbol(name))) }
}

fn range(text: &str) -> Option<Place<'static>> {
    Some(match text.split_once(['-', '–']) {
        // In `12:5-9`, both of the last two are columns.
        Some((first, last)) if first.contains(':') && !last.contains(':') => {
            line(last)?;
            Place::Lines { first: line(first)?, last: None }
        }
        Some((first, last)) => Place::Lines { first: line(first)?, last: Some(line(last)?) },
        None => Place::Lines { first: line(text)?, last: None },
    })
}

/// Parses the line number in `12` or `L12`, or before a column, as in `12:5`, `12,5` or `L12C5`.
fn line(text: &str) -> Option<i64> {
    let text = text.strip_prefix('L').unwrap_or(text);
    let (line, column) = text.split_once([':', ',', 'C']).unwrap_or((text, "1"));
    column.trim().parse::<u32>().ok()?;
    line.parse::<u32>().ok().map(i64::from)
}
