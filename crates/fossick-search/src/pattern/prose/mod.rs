//! The prose form of a regex, with which documents are searched. It matches all that the regex does,
//! and also the same text as it is typeset: hyphenated, wrapped, or with curly quotes and ligatures.
//!
//! The regex is rewritten, and the text is left alone, so a match is at its true place in the lines
//! that a reader gives. A line end is allowed only between two parts of the regex, and never inside
//! a repeat or a class. So `.*` stays in its line, and the pattern bounds how many lines a match has.

mod parts;
mod typography;
mod writer;

use grep_regex::RegexMatcher;
use regex_syntax::hir::Hir;

use super::compile::{PADDING, builder};
use crate::request::Marks;
use writer::{Around, ProseWriter};

/// The form of a regex that also matches typeset text, or the reason why there is none.
pub(crate) enum ProseForm {
    Compiled(Box<ProseMatcher>),
    /// The regex would gain nothing from a prose form, as with `\w+`, or the request is about exact
    /// bytes.
    Unneeded,
    TooLarge,
}

pub(crate) struct ProseMatcher {
    pub(crate) matcher: RegexMatcher,
    /// A quicker regex that matches wherever `matcher` does. Set if `matcher` has Unicode word
    /// boundaries, which make a search of non-ASCII text many times slower.
    pub(crate) prefilter: Option<RegexMatcher>,
    /// The most line ends that a match can span because of the rewriting for prose.
    pub(crate) max_line_ends: usize,
}

impl ProseForm {
    pub(super) fn new(hir: &Hir, marks: Marks, spans_lines: bool) -> Self {
        let compile = |regex| builder(true).build(&format!("{PADDING}(?:{regex})")).ok();
        let mut writer = ProseWriter::new(marks, spans_lines);
        let regex = writer.write(hir, Around::default());
        if !writer.has_additions {
            return Self::Unneeded;
        }
        let Some(matcher) = compile(regex) else { return Self::TooLarge };
        let max_line_ends = writer.breaks * Marks::MAX_LINE_ENDS;
        let mut prefilter = None;
        if hir.properties().look_set().contains_word_unicode() {
            writer.keeps_word_boundaries = false;
            prefilter = compile(writer.write(hir, Around::default()));
        }
        Self::Compiled(Box::new(ProseMatcher { matcher, prefilter, max_line_ends }))
    }
}
