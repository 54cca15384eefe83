//! Telling from the layout of C or C++ that it only uses a word. A search for a definition then need
//! not scan the thousands of files that call a common function.

use memchr::{memchr, memchr2_iter, memmem, memrchr, memrchr_iter};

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
    let mut body = FunctionBody::default();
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
        let is_in_function = body.reaches(text, line_start);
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
    let is_indented = code.len() < before.len();
    let is_marked = code.starts_with(b"//")
        || code.starts_with(b"/*")
        || (is_indented && code.starts_with(b"* "));
    // A declaration's line can start with the star of a pointer.
    let is_declared = code == b"* " && !after.starts_with(b"()") && !is_prose(after);
    is_marked && !is_declared && memmem::find(code, b"*/").is_none()
}

/// Whether a space and then a word follow, as they do not after a name that is declared.
fn is_prose(after: &[u8]) -> bool {
    matches!(after, [b' ', next, ..] if is_in_word(next) || *next == b'-')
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

/// Follows whether the lines of a text are in the body of a function, with no local names before them.
#[derive(Default)]
struct FunctionBody {
    /// The start of the line that was asked about last.
    offset: usize,
    /// How many braces of the function are open there. It is 0 outside one.
    open_braces: isize,
}

impl FunctionBody {
    /// Whether the line that starts at `line_start` is in such a body. No line is asked about after
    /// a later one.
    fn reaches(&mut self, text: &[u8], line_start: usize) -> bool {
        let from = std::mem::replace(&mut self.offset, line_start);
        let (mut end, mut opened) = (line_start, 0);
        let feeds = memrchr_iter(b'\n', &text[from..line_start]);
        for start in feeds.map(|feed| from + feed + 1).chain([from]) {
            let line = text[start..end].trim_ascii_end();
            end = start;
            if may_name_locally(line) {
                (self.open_braces, opened) = (0, 0);
                break;
            }
            if starts_code_at_margin(line) {
                let head = text[..start + line.len()].strip_suffix(b"{");
                self.open_braces =
                    head.is_some_and(|it| it.trim_ascii_end().ends_with(b")")).into();
                break;
            }
            for at in memchr2_iter(b'{', b'}', line) {
                opened += if line[at] == b'{' { 1 } else { -1 };
            }
        }
        if self.open_braces > 0 {
            self.open_braces += opened;
        }
        self.open_braces > 0
    }
}

fn starts_code_at_margin(line: &[u8]) -> bool {
    let is_label = line.strip_suffix(b":").is_some_and(|name| name.iter().all(is_in_word));
    !is_label && line.first().is_some_and(|it| is_in_word(it) || b"{}*".contains(it))
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}
