//! Why a pattern matched no line.

use std::fmt::Write;
use std::path::PathBuf;

use fossick_search::{Case, Grep, GrepOutput, Sort};

use super::{Help, other_unicode_form};
use crate::SELECTED_DOCUMENTS;
use crate::text::{self, escape, shorten};

/// The most files in a search that is tried again with changes. Nearly all projects have fewer, and
/// searching them takes far less time than the model's next turn.
const MAX_FILES: u64 = 20_000;
/// The bytes that one trial search reads, shared among its files. Each file's share still holds
/// nearly any source file whole.
const TOTAL_BYTES: u64 = 8 << 20;
const MIN_FILE_BYTES: u64 = 256 << 10;
/// How much of a pattern a note quotes.
const MAX_PATTERN_BYTES: usize = 200;

/// A search that differs from the model's in one way.
struct Variant {
    /// How this search differs, worded to complete a note that starts "With …".
    change: String,
    request: Grep,
}

impl Help<'_> {
    /// The note for a `request` that searched `files` files, and found nothing.
    pub(in crate::tools) fn no_matches(&self, request: &Grep, files: u64) -> Option<String> {
        let variants = variants(request);
        if files > MAX_FILES && !variants.is_empty() {
            let changes: Vec<_> = variants.iter().map(|variant| variant.change.as_str()).collect();
            return Some(format!("Not tried, on so many files: {}.", changes.join("; ")));
        }
        for Variant { change, request } in variants {
            if let Some(path) = self.first_match(request, files) {
                return Some(format!(
                    "With {change}, there are matches, as in {}.",
                    text::path(&path)
                ));
            }
        }
        None
    }

    fn first_match(&self, request: Grep, files: u64) -> Option<PathBuf> {
        let request = Grep {
            output: GrepOutput::Files,
            lines_of_one_file: false,
            max_file_bytes: Some((TOTAL_BYTES / files).max(MIN_FILE_BYTES) as usize),
            // Reading every document again could take seconds.
            documents: Some(SELECTED_DOCUMENTS),
            sort: Sort::Path,
            offset: 0,
            ..request
        };
        Some(self.engine.grep_stream(&request).next()?.ok()?.path)
    }
}

/// The changed searches that are worth trying for `request`, the most telling first. For most
/// patterns, only `ignore_case` applies.
fn variants(request: &Grep) -> Vec<Variant> {
    let mut variants = Vec::new();
    let [pattern] = request.patterns.as_slice() else { return variants };
    if request.invert {
        return variants;
    }
    // With Unicode, ignoring the case of such a class also takes milliseconds to compile.
    if !request.multiline && !request.literal && pattern.contains(r"[\s\S]") {
        let request = Grep { multiline: true, dot_all: true, ..request.clone() };
        return vec![Variant { change: "multiline=true".to_owned(), request }];
    }
    variants.extend(without_delimiters(pattern, request));
    for (change, other) in respellings(pattern, request.literal) {
        if other != *pattern {
            variants.push(Variant {
                change,
                request: Grep { patterns: vec![other], ..request.clone() },
            });
        }
    }
    let looks_like_regex = pattern.contains(['|', '\\']) || pattern.contains(".*");
    let looks_like_code =
        pattern.contains(['(', '[', '+', '*', '?']) || pattern.trim_end_matches('$').contains('$');
    let may_be_misread =
        if request.literal { looks_like_regex } else { looks_like_code && !looks_like_regex };
    if may_be_misread {
        let literal = !request.literal;
        let change = format!("literal={literal}");
        variants.push(Variant { change, request: Grep { literal, ..request.clone() } });
    }
    let has_case = pattern.contains(|c: char| c.is_lowercase() || c.is_uppercase());
    if request.case == Case::Sensitive && has_case && !pattern.starts_with("(?i)") {
        let request = Grep { case: Case::Insensitive, ..request.clone() };
        variants.push(Variant { change: "ignore_case=true".to_owned(), request });
    }
    if request.word {
        let request = Grep { word: false, ..request.clone() };
        variants.push(Variant { change: "word=false".to_owned(), request });
    }
    variants
}

/// The search for what is inside a pattern that is written as a string, such as `"kiwi pie"`, or as
/// a regex literal, such as `/kiwi/i`.
fn without_delimiters(pattern: &str, request: &Grep) -> Option<Variant> {
    let pattern = pattern.trim();
    let (mut change, mut request) = (String::new(), request.clone());
    let inside = if let Some((inside, flags)) =
        pattern.strip_prefix('/').and_then(|it| it.rsplit_once('/'))
    {
        if !flags.chars().all(|flag| "dgimsuvxy".contains(flag)) {
            return None;
        }
        change += "no slashes around the pattern";
        if flags.contains('i') {
            change += ", and ignore_case=true";
            request.case = Case::Insensitive;
        }
        inside
    } else {
        // Python's raw string.
        let quoted = pattern.strip_prefix('r').unwrap_or(pattern);
        let quote = quoted.chars().next().filter(|it| ['"', '\'', '`'].contains(it))?;
        change += "no quotes around the pattern";
        quoted[1..].strip_suffix(quote)?
    };
    if inside.is_empty() {
        return None;
    }
    request.patterns = vec![inside.to_owned()];
    Some(Variant { change, request })
}

/// Other spellings of `pattern`, each with the words for what it changes. One that does not apply
/// equals `pattern`.
fn respellings(pattern: &str, is_literal: bool) -> Vec<(String, String)> {
    let mut respellings = Vec::new();
    if !is_literal && pattern.contains(r"\|") {
        // As in the basic regexes of POSIX grep.
        let with_bars = pattern.replace(r"\|", "|");
        if pattern.contains(r"\(") && pattern.contains(r"\)") {
            let with_groups = with_bars.replace(r"\(", "(").replace(r"\)", ")");
            respellings.push(("(, | and ) unescaped".to_owned(), with_groups));
        }
        respellings.insert(0, (r"| unescaped, in place of \|".to_owned(), with_bars));
    }
    if !is_literal && pattern.contains('\u{8}') {
        let change = r"\\b in the JSON, where \b is a backspace".to_owned();
        respellings.push((change, pattern.replace('\u{8}', r"\b")));
    }
    let backslash = if is_literal { r"\" } else { r"\\" };
    if pattern.contains(backslash) {
        respellings.push((r"one \ in place of each \\".to_owned(), pattern.replace(r"\\", r"\")));
        respellings.push((format!("/ in place of {backslash}"), pattern.replace(backslash, "/")));
    }
    if !is_literal && has_anchor(pattern) {
        let change = "(?R) before the pattern, which lets a lone CR end a line".to_owned();
        respellings.push((change, format!("(?R){pattern}")));
    }
    if !pattern.is_ascii() {
        let other = other_unicode_form(pattern);
        let change = format!("the other Unicode form, as the regex {}", with_escapes(&other));
        respellings.push((change, other));
    }
    respellings
}

/// Whether `pattern` seems to use `^` or `$` for the start or the end of a line.
fn has_anchor(pattern: &str) -> bool {
    let pattern = pattern.replace(r"\\", "").replace(r"\^", "").replace(r"\$", "");
    pattern.replace("[^", "").contains(['^', '$'])
}

/// `pattern` with escapes for its characters outside ASCII. Composed and decomposed accents look
/// alike, so a model can tell them apart only by escapes.
fn with_escapes(pattern: &str) -> String {
    let mut escaped = String::new();
    for c in pattern.chars() {
        let _ = if c.is_ascii() {
            write!(escaped, "{c}")
        } else {
            write!(escaped, "{}", c.escape_unicode())
        };
    }
    shorten(&escape(&escaped), MAX_PATTERN_BYTES).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CancelToken, Engine};

    #[test]
    fn a_search_is_made_again_unless_it_was_very_large() {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join("a"), "Plum").unwrap();
        let help = Help { engine: &Engine::new(root.path()).unwrap(), token: &CancelToken::new() };
        let note = |files| help.no_matches(&Grep::new("plum"), files).unwrap();
        assert_eq!(note(20_000), "With ignore_case=true, there are matches, as in a.");
        assert_eq!(note(20_001), "Not tried, on so many files: ignore_case=true.");
    }
}
