//! Choosing, for each text, the cheaper of a regex's two matchers where that finds the same.
//!
//! The [ASCII matcher](super::rewrite::for_ascii) equals the full one on ASCII lines. On a line that
//! lacks the required literals, neither matches. So the full one, which can take longer to compile
//! than a small search takes to run, is needed only once a line is not ASCII and has those literals.

use bstr::ByteSlice;
use grep_regex::RegexMatcher;

use super::Regex;
use super::line_filter::lines_around;

/// How much text one thread checks for lines that are not ASCII. After that, compiling the Unicode
/// matcher costs less than checking more.
const CHECKED_BYTES: usize = 8 << 20;
/// The most non-ASCII text in one block that is searched for the regex's literals. With more, the
/// Unicode matcher is used without that check.
const NON_ASCII_BYTES: usize = 16 << 10;

/// One thread's clones of a regex's ASCII and Unicode matchers, so that it shares no DFA cache with
/// other threads.
#[derive(Default)]
pub(crate) struct Matchers {
    ascii: Option<RegexMatcher>,
    full: Option<RegexMatcher>,
    checked_bytes: usize,
}

impl Matchers {
    /// The cheapest matcher that is right for `text`, which is whole lines. `regex` must be the
    /// same on every call.
    #[inline]
    pub(crate) fn for_text(&mut self, regex: &Regex, text: &[u8]) -> &RegexMatcher {
        self.checked_bytes = self.checked_bytes.saturating_add(text.len());
        if let Some(ascii) = &regex.ascii_matcher
            && !regex.has_full_matcher()
            && self.checked_bytes <= CHECKED_BYTES
            && !needs_full_matcher(regex, text)
        {
            return self.ascii.get_or_insert_with(|| ascii.get().clone());
        }
        // Its DFA cache would only take memory from now on.
        self.ascii = None;
        self.full.get_or_insert_with(|| regex.matcher.get().clone())
    }
}

fn needs_full_matcher(regex: &Regex, text: &[u8]) -> bool {
    if regex.spans_lines {
        return !text.is_ascii()
            && (text.len() > NON_ASCII_BYTES || regex.literals.may_be_in(text));
    }
    let (mut non_ascii_lines, mut rest) = (Vec::new(), text);
    while let Some(at) = rest.find_non_ascii_byte() {
        let line = lines_around(rest, at..at + 1);
        if non_ascii_lines.len() + line.len() > NON_ASCII_BYTES {
            return true;
        }
        non_ascii_lines.extend_from_slice(&rest[line.clone()]);
        rest = &rest[line.end..];
    }
    !non_ascii_lines.is_empty() && regex.literals.may_be_in(&non_ascii_lines)
}
