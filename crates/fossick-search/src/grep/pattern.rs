//! A request's patterns, compiled. grep-regex alone judges what matches; the rest of what is worked
//! out here only decides how a file is brought to it.

use std::sync::OnceLock;

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::{Case, Grep, syntax_error};
use crate::cancel::Halt;
use crate::limits::{
    COMPILED_REGEX_BYTES, DFA_CACHE_BYTES, LIGHT_PATTERN_CHARS, PATTERN_BYTES, UNICODE_CLASSES,
};
use crate::needs::Needs;
use crate::{Error, ErrorKind};

pub(crate) struct Pattern {
    pub(crate) matcher: RegexMatcher,
    /// A match can reach past its line, so a file must be searched whole.
    pub(super) spans_lines: bool,
    /// A CR before the line end could hide a match. Otherwise CRs only matter once there is one.
    pub(super) minds_line_ends: bool,
    /// Every match has a CR in it, so they are left in.
    pub(super) wants_cr: bool,
    pub(super) has_non_ascii: bool,
    pub(super) is_heavy: bool,
    pub(crate) needs: Needs,
    gate: OnceLock<Option<RegexMatcher>>,
}

impl Pattern {
    /// `wait_turn` is called before heavy work, and what it returns is held until the end.
    pub(crate) fn compile<T>(
        request: &Grep,
        wait_turn: impl Fn() -> Result<T, Halt>,
    ) -> Result<Self, Halt> {
        let patterns = &request.patterns;
        let len: usize = patterns.iter().map(|pattern| pattern.len().max(1)).sum();
        if patterns.is_empty() {
            return Err(Error::new(ErrorKind::InvalidArgument, "there is no pattern").into());
        } else if len > PATTERN_BYTES {
            return Err(Error::too_large("the pattern", PATTERN_BYTES, "bytes").into());
        }
        if !request.literal
            && patterns.iter().map(|it| unicode_classes(it)).sum::<usize>() > UNICODE_CLASSES
        {
            return Err(syntax_error::too_large().into());
        }
        let turn = (len > LIGHT_PATTERN_CHARS).then(&wait_turn).transpose()?;
        let mut chars = 0_usize;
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
        let (mut wants_cr, mut has_non_ascii) = (true, !patterns.iter().all(|it| it.is_ascii()));
        for (pattern, &reading) in
            patterns.iter().flat_map(|it| readings.iter().map(move |r| (it, r)))
        {
            let hir = parse(pattern, reading)?;
            chars = chars.saturating_add(written_out(&hir) / readings.len());
            let looks = hir.properties().look_set();
            spans_lines |=
                request.multiline && (looks.contains_anchor_haystack() || can_match_lf(&hir));
            minds_line_ends |= looks.contains_anchor_haystack()
                || looks.contains_anchor_crlf()
                || looks.contains(Look::EndLF);
            wants_cr &= requires_cr(&hir);
            has_non_ascii |= has_non_ascii_text(&hir);
            needs.push(Needs::of(&hir));
        }
        let is_heavy = chars > LIGHT_PATTERN_CHARS;
        let _turn = (is_heavy && turn.is_none()).then(wait_turn).transpose()?;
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
        Ok(Self {
            matcher,
            spans_lines,
            minds_line_ends,
            wants_cr,
            has_non_ascii,
            is_heavy,
            needs,
            gate,
        })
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

/// How many characters and classes there are, once the repeats are written out.
fn written_out(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(it) => {
            written_out(&it.sub).saturating_mul(it.max.unwrap_or(it.min).max(1) as usize)
        }
        kind => kind.subs().iter().map(written_out).fold(0, usize::saturating_add).max(1),
    }
}

/// How often `\w` or `\p` is written.
fn unicode_classes(pattern: &str) -> usize {
    pattern
        .split(r"\\")
        .flat_map(|it| it.split('\\').skip(1))
        .filter(|it| it.starts_with(['w', 'W', 'p', 'P']))
        .count()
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

/// Not so for `\r?\n` or `(\r\n|\n)`, which match the LF twin as well.
fn requires_cr(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\r'),
        HirKind::Repetition(repetition) if repetition.min == 0 => false,
        HirKind::Alternation(options) => options.iter().all(requires_cr),
        kind => kind.subs().iter().any(requires_cr),
    }
}

fn has_non_ascii_text(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).is_ok_and(|text| !text.is_ascii()),
        kind => kind.subs().iter().any(has_non_ascii_text),
    }
}
