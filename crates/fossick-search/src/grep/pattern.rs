//! A request's patterns, compiled. grep-regex alone judges what matches; the rest of what is worked
//! out here only decides how a file is brought to it.

use std::sync::OnceLock;

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::{Case, Grep, syntax_error};
use crate::limits::{COMPILED_REGEX_BYTES, DFA_CACHE_BYTES, PATTERN_BYTES};
use crate::needs::Needs;
use crate::{Error, ErrorKind};

pub(crate) struct Pattern {
    pub(crate) matcher: RegexMatcher,
    /// A match can reach past its line, so a file must be searched whole.
    pub(super) spans_lines: bool,
    /// A CR before the line end could hide a match. Otherwise CRs only matter once there is one.
    pub(super) minds_line_ends: bool,
    /// The pattern asks for a CR outright, so they are left in.
    pub(super) wants_cr: bool,
    pub(super) has_non_ascii: bool,
    pub(crate) needs: Needs,
    gate: OnceLock<Option<RegexMatcher>>,
}

impl Pattern {
    pub(crate) fn compile(request: &Grep) -> Result<Self, Error> {
        let patterns = &request.patterns;
        if patterns.is_empty() {
            return Err(Error::new(ErrorKind::InvalidArgument, "there is no pattern"));
        } else if patterns.iter().map(String::len).sum::<usize>() + patterns.len() - 1
            > PATTERN_BYTES
        {
            return Err(Error::too_large("the pattern", PATTERN_BYTES, "bytes"));
        }
        let dot_all = request.multiline && request.dot_all;
        // grep-regex wraps each pattern in a group, which would let `a)|(b` through.
        let parse = |pattern: &String, ignores_case| {
            let pattern = if request.literal { &regex_syntax::escape(pattern) } else { pattern };
            let mut parser = regex_syntax::ParserBuilder::new();
            parser.utf8(false).multi_line(true).dot_matches_new_line(dot_all);
            let parsed = parser.case_insensitive(ignores_case).build().parse(pattern);
            parsed.map_err(|error| syntax_error::from_parser(pattern, &error))
        };
        // Smart case is grep-regex's to decide, so both readings are allowed for.
        let readings: &[bool] = match request.case {
            Case::Sensitive => &[false],
            Case::Insensitive => &[true],
            Case::Smart => &[false, true],
        };
        let (mut needs, mut spans_lines, mut minds_line_ends) = (Vec::new(), false, false);
        let (mut wants_cr, mut has_non_ascii) = (false, !patterns.iter().all(|it| it.is_ascii()));
        for (pattern, &reading) in
            patterns.iter().flat_map(|it| readings.iter().map(move |r| (it, r)))
        {
            let hir = parse(pattern, reading)?;
            let looks = hir.properties().look_set();
            spans_lines |=
                request.multiline && (looks.contains_anchor_haystack() || can_match_lf(&hir));
            minds_line_ends |= looks.contains_anchor_haystack()
                || looks.contains_anchor_crlf()
                || looks.contains(Look::EndLF);
            wants_cr |= has_literal(&hir, &|bytes| bytes.contains(&b'\r'));
            has_non_ascii |= has_literal(&hir, &|it| !it.is_ascii() && str::from_utf8(it).is_ok());
            needs.push(Needs::of(&hir));
        }
        let matcher = builder()
            .case_insensitive(request.case == Case::Insensitive)
            .case_smart(request.case == Case::Smart)
            .fixed_strings(request.literal)
            .word(request.word)
            .dot_matches_new_line(dot_all)
            .line_terminator((!spans_lines).then_some(b'\n'))
            .build_many(patterns)
            .map_err(|error| syntax_error::from_compiler(&error))?;
        let (needs, gate) = (Needs::OneOf(needs), OnceLock::new());
        Ok(Self { matcher, spans_lines, minds_line_ends, wants_cr, has_non_ascii, needs, gate })
    }

    /// A regex that matches within some line of every file that has a match. It spares a multiline
    /// search from holding a large file that cannot match.
    pub(super) fn gate(&self) -> Option<&RegexMatcher> {
        let compile = || {
            let texts = self.needs.best_texts().filter(|texts| !texts.is_empty())?;
            builder().case_insensitive(true).fixed_strings(true).build_many(&texts).ok()
        };
        self.gate.get_or_init(compile).as_ref()
    }
}

fn builder() -> RegexMatcherBuilder {
    let mut builder = RegexMatcherBuilder::new();
    builder.multi_line(true).size_limit(COMPILED_REGEX_BYTES).dfa_size_limit(DFA_CACHE_BYTES);
    builder
}

fn can_match_lf(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|it| it.start() <= '\n' && '\n' <= it.end())
        }
        HirKind::Class(Class::Bytes(class)) => {
            class.iter().any(|it| it.start() <= b'\n' && b'\n' <= it.end())
        }
        kind => kind.subs().iter().any(can_match_lf),
    }
}

/// Literals that may be left out, as in `\r?\n`, do not count.
fn has_literal(hir: &Hir, is_wanted: &dyn Fn(&[u8]) -> bool) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => is_wanted(&literal.0),
        HirKind::Repetition(repetition) if repetition.min == 0 => false,
        kind => kind.subs().iter().any(|sub| has_literal(sub, is_wanted)),
    }
}
