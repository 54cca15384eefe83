//! Telling from the layout of C or C++ that it only uses a word. A search for a definition then need
//! not scan the thousands of files that call a common function.

use memchr::{memchr, memmem, memrchr, memrchr_iter};

use crate::Language;

/// Each place of a word looks at its whole line, so a longer line could take quadratic time.
const MAX_LINE_BYTES: usize = 1000;

/// Whether `text` may have a definition whose name is `word`. It is `false` only if each place of
/// the word is plainly a use, and takes a small part of the time of a scan.
///
/// ```
/// use fossick_outline::{Language, may_define};
///
/// assert!(may_define(Language::C, b"void *grow(int size);\n", "grow"));
/// assert!(!may_define(Language::C, b"void f(void)\n{\n\tp = grow(8);\n}\n", "grow"));
/// ```
pub fn may_define(language: Language, text: &[u8], word: &str) -> bool {
    if !matches!(language, Language::C | Language::Cpp) {
        return true;
    }
    let (mut is_in_function, mut looked_at) = (false, 0);
    for at in memmem::find_iter(text, word) {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        if before.last().is_some_and(is_in_word) || after.first().is_some_and(is_in_word) {
            continue;
        }
        let line_start = memrchr(b'\n', before).map_or(0, |feed| feed + 1);
        let before = &before[line_start..];
        let after = &after[..memchr(b'\n', after).unwrap_or(after.len())];
        if before.len() + after.len() > MAX_LINE_BYTES || before.trim_ascii().starts_with(b"#") {
            return true;
        }
        if after.trim_ascii_start().starts_with(b"*") || is_in_comment(before, after) {
            continue;
        }
        if let Some(opens_function) = last_block_is_function(text, looked_at, line_start) {
            is_in_function = opens_function;
        }
        looked_at = line_start;
        let is_indented = before.first().is_some_and(u8::is_ascii_whitespace);
        if !(is_in_function
            && is_indented
            && !may_name_locally(before)
            && is_statement(language, before, after))
        {
            return true;
        }
    }
    false
}

/// Whether the text between `before` and `after` is in a line of a comment, as in ` * Calls grow.`
fn is_in_comment(before: &[u8], after: &[u8]) -> bool {
    let code = before.trim_ascii_start();
    let is_marked = code.starts_with(b"//") || code.starts_with(b"/*") || code.starts_with(b"* ");
    // A declaration's line can start with the star of a pointer.
    let is_declared = code == b"* " && !after.starts_with(b" ") && !after.starts_with(b"()");
    is_marked && !is_declared && memmem::find(code, b"*/").is_none()
}

/// Whether a word on a line of a function's body is sure not to be the name of a local type, of its
/// method, or of a test's section.
fn is_statement(language: Language, before: &[u8], after: &[u8]) -> bool {
    let last_word = before.trim_ascii_end().rsplit(|byte| !is_in_word(byte)).next();
    let names_type = matches!(last_word, Some(b"struct" | b"union" | b"enum" | b"class"));
    let ends_statement = after.trim_ascii_end().ends_with(b";") && !after.contains(&b'{');
    let is_expression = before.contains(&b'=') || before.contains(&b'(');
    !names_type
        && match language {
            Language::C => {
                ends_statement || is_expression || !after.trim_ascii_end().ends_with(b"{")
            }
            _ => is_expression && !before.ends_with(b"\""),
        }
}

/// Whether `line` may begin a definition inside a function, whose name can be anywhere after that.
fn may_name_locally(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let line = line.strip_prefix(b"static ").unwrap_or(line);
    let line = line.strip_prefix(b"const ").unwrap_or(line);
    ["typedef", "enum", "using"].iter().any(|keyword| line.starts_with(keyword.as_bytes()))
        || (line.contains(&b'{') && memmem::find(line, b"enum {").is_some())
}

/// Whether the last line of code at the margin in `text[from..to]` opens a function's body, with no
/// local names after it. `None` if those lines do not tell. Both offsets are starts of lines.
fn last_block_is_function(text: &[u8], from: usize, to: usize) -> Option<bool> {
    let mut end = to;
    let starts = memrchr_iter(b'\n', &text[from..to]).map(|feed| from + feed + 1).chain([from]);
    for start in starts {
        let line = text[start..end].trim_ascii_end();
        end = start;
        if may_name_locally(line) {
            return Some(false);
        }
        let is_label = line.ends_with(b":") && line[..line.len() - 1].iter().all(is_in_word);
        if is_label || !line.first().is_some_and(|it| is_in_word(it) || b"{}".contains(it)) {
            continue;
        }
        let head = text[..start + line.len()].strip_suffix(b"{");
        return Some(head.is_some_and(|it| it.trim_ascii_end().ends_with(b")")));
    }
    None
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}
