//! A request's patterns, compiled. grep-regex alone judges what matches; the rest of what is worked
//! out here only decides how a file is brought to it.

use std::sync::OnceLock;

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::translate::TranslatorBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::cr_pattern::{self, Spelling};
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
    /// The pattern spells out a CR, so the text keeps its own. See [`cr_pattern`].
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
        let texts: Vec<_> = if request.literal {
            patterns.iter().map(|pattern| regex_syntax::escape(pattern)).collect()
        } else {
            patterns.clone()
        };
        // Each is parsed alone, because grep-regex would let `a)|(b` through in its group.
        let asts = texts.iter().map(|text| parse(text)).collect::<Result<Vec<_>, _>>()?;
        let spellings: Vec<_> = asts.iter().map(Spelling::of).collect();
        let ignores_case = match request.case {
            Case::Sensitive => false,
            Case::Insensitive => true,
            Case::Smart => {
                spellings.iter().any(|it| it.has_literal)
                    && !spellings.iter().any(|it| it.has_capital)
            }
        };
        let dot_all = request.multiline && request.dot_all;
        let translate = |text: &str, ast: &Ast| {
            let mut translator = TranslatorBuilder::new();
            translator.utf8(false).multi_line(true).dot_matches_new_line(dot_all);
            let translated = translator.case_insensitive(ignores_case).build().translate(text, ast);
            translated.map_err(|error| syntax_error::from_parser(text, &error.into()))
        };

        let (mut needs, mut chars) = (Vec::new(), 0_usize);
        let (mut spans_lines, mut minds_line_ends) = (false, false);
        let mut has_non_ascii = !patterns.iter().all(|it| it.is_ascii());
        for (text, ast) in texts.iter().zip(&asts) {
            let hir = translate(text, ast)?;
            chars = chars.saturating_add(written_out(&hir));
            let looks = hir.properties().look_set();
            spans_lines |=
                request.multiline && (looks.contains_anchor_haystack() || can_match_lf(&hir));
            minds_line_ends |= looks.contains_anchor_haystack()
                || looks.contains_anchor_crlf()
                || looks.contains(Look::EndLF);
            has_non_ascii |= has_non_ascii_text(&hir);
            needs.push(Needs::of(&hir));
        }
        let is_heavy = chars > LIGHT_PATTERN_CHARS;
        let _turn = (is_heavy && turn.is_none()).then(wait_turn).transpose()?;

        let mut builder = builder();
        builder.word(request.word).line_terminator((!spans_lines).then_some(b'\n'));
        let wants_cr = spellings.iter().any(Spelling::has_cr);
        let built = if wants_cr {
            let mut rewritten = Vec::new();
            for (text, spelling) in texts.iter().zip(&spellings) {
                let marked = spelling.marked(text);
                let hir = translate(&marked, &parse(&marked)?)?;
                rewritten.push(cr_pattern::for_text_with_crs(&hir, spans_lines).to_string());
            }
            builder.build_many(&rewritten)
        } else {
            builder.case_insensitive(ignores_case).dot_matches_new_line(dot_all);
            builder.fixed_strings(request.literal).build_many(patterns)
        };
        let matcher = built.map_err(|error| syntax_error::from_compiler(&error))?;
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

fn parse(pattern: &str) -> Result<Ast, Error> {
    let parsed = ast::parse::Parser::new().parse(pattern);
    parsed.map_err(|error| syntax_error::from_parser(pattern, &error.into()))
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

fn has_non_ascii_text(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).is_ok_and(|text| !text.is_ascii()),
        kind => kind.subs().iter().any(has_non_ascii_text),
    }
}
