//! Where lines end. `\n` and `\r\n` end a line; a lone `\r` does not.

/// How many lines end in `text`.
#[inline]
pub fn count_line_ends(text: &[u8]) -> u64 {
    bytecount::count(text, b'\n') as u64
}

/// The byte just past the first `lines` lines of `text`, if that many end in it.
#[inline]
pub fn line_end_after(text: &[u8], lines: usize) -> Option<usize> {
    match lines {
        0 => Some(0),
        _ => memchr::memchr_iter(b'\n', text).nth(lines - 1).map(|at| at + 1),
    }
}

/// Whether the lines of `text` are so long, on average, that it must be minified.
pub fn is_minified(text: &[u8]) -> bool {
    const MINIFIED_LINE_BYTES: usize = 2000;
    // Ordinary code has enough line ends within its first few percent.
    line_end_after(text, text.len() / MINIFIED_LINE_BYTES).is_none()
}

/// The byte just past the last line end in `text`, if it has one.
#[inline]
pub fn whole_lines_length(text: &[u8]) -> Option<usize> {
    memchr::memrchr(b'\n', text).map(|at| at + 1)
}

/// `line` without its `\n` or `\r\n`.
#[inline]
pub fn without_line_end(line: &[u8]) -> &[u8] {
    match line {
        [text @ .., b'\r', b'\n'] | [text @ .., b'\n'] => text,
        text => text,
    }
}
