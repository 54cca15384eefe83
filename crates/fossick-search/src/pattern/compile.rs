//! Having grep-regex compile a regex: as cheaply as it can, and no sooner than a text needs it.

use std::sync::OnceLock;

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_automata::{MatchKind, meta};
use regex_syntax::hir::{Class, Hir, HirKind};
use regex_syntax::utf8::Utf8Sequences;

use super::{rewrite, syntax_error};
use crate::error::Error;
use crate::limits::{COMPILED_REGEX_BYTES, DFA_CACHE_BYTES};

/// A group that matches only the empty string, since `[a&&b]` matches nothing, but that takes a
/// thousand NFA states.
///
/// For a regex of up to a thousand states, grep-regex builds two whole DFAs, which takes up to
/// several milliseconds, and it has no option against that. For a larger one it builds only the
/// states that the text reaches, and searches as fast.
pub(super) const PADDING: &str = r"(?:[a&&b]\x00{1000}[a&&b])?";

/// The most NFA states of a regex whose compiling is put off. Such a regex is far below
/// [`COMPILED_REGEX_BYTES`], and quick to compile.
const DEFERRED_STATES: usize = 100_000;

/// The longest pattern that is sure to stay within the parser's limit of 250 nested levels.
const SHALLOW_PATTERN_BYTES: usize = 200;

/// A grep-regex builder with the engine's limits. Unless `spans_lines`, no match holds a line end.
pub(super) fn builder(spans_lines: bool) -> RegexMatcherBuilder {
    let mut builder = RegexMatcherBuilder::new();
    builder.multi_line(true).size_limit(COMPILED_REGEX_BYTES).dfa_size_limit(DFA_CACHE_BYTES);
    builder.line_terminator(if spans_lines { None } else { Some(b'\n') });
    builder
}

/// A regex for `hir` whose anchored search ends where the longest match does.
pub(super) fn longest_matcher(hir: &Hir) -> Result<meta::Regex, Error> {
    let config = meta::Config::new()
        .match_kind(MatchKind::All)
        .utf8_empty(false)
        .auto_prefilter(false)
        .nfa_size_limit(Some(COMPILED_REGEX_BYTES));
    meta::Builder::new()
        .configure(config)
        .build_from_hir(hir)
        .map_err(|_| syntax_error::too_large())
}

/// A matcher that is compiled when it is first used.
pub(super) struct LazyMatcher {
    builder: RegexMatcherBuilder,
    pattern: String,
    compiled: OnceLock<RegexMatcher>,
}

impl LazyMatcher {
    /// A matcher for `patterns`, whose parsed form is `hir`, that is not compiled yet. `None`
    /// unless it is sure to compile, since an error must not depend on the text; and for a literal,
    /// which costs nothing.
    pub(super) fn deferred(
        builder: &RegexMatcherBuilder,
        patterns: &[String],
        hir: &Hir,
        spans_lines: bool,
    ) -> Option<Self> {
        if hir.properties().is_literal()
            // The padding would hide that a match can only be at the start of the text.
            || hir.properties().look_set().contains_anchor_haystack()
            || max_states(hir) > DEFERRED_STATES
            || (!spans_lines && has_literal_lf(hir))
        {
            return None;
        }
        // Joined, patterns can go wrong: a comment can run on into the next, two groups can have one
        // name, or they can be nested too deeply. grep-regex adds the outermost group.
        if patterns.len() > 1 && patterns.iter().any(|pattern| pattern.contains('#')) {
            return None;
        }
        let pattern = format!("{PADDING}(?:(?:{}))", patterns.join(")|(?:"));
        if patterns.len() > 1 || pattern.len() > SHALLOW_PATTERN_BYTES || pattern.contains('#') {
            regex_syntax::ast::parse::Parser::new().parse(&format!("(?:{pattern})")).ok()?;
        }
        Some(Self { builder: builder.clone(), pattern, compiled: OnceLock::new() })
    }

    /// A matcher for the ASCII form of `hir`.
    pub(super) fn for_ascii(hir: &Hir, spans_lines: bool) -> Option<Self> {
        let hir = rewrite::for_ascii(hir, spans_lines);
        Self::deferred(&builder(spans_lines), &[hir.to_string()], &hir, spans_lines)
    }

    pub(super) fn compile_now(
        builder: &RegexMatcherBuilder,
        patterns: &[String],
    ) -> Result<Self, Error> {
        let matcher =
            builder.build_many(patterns).map_err(|it| syntax_error::from_compiler(&it))?;
        Ok(Self { builder: builder.clone(), pattern: String::new(), compiled: matcher.into() })
    }

    pub(super) fn is_compiled(&self) -> bool {
        self.compiled.get().is_some()
    }

    pub(super) fn get(&self) -> &RegexMatcher {
        self.compiled
            .get_or_init(|| self.builder.build(&self.pattern).expect("the pattern was checked"))
    }
}

/// An upper bound on the number of states in the NFA of `hir`.
fn max_states(hir: &Hir) -> usize {
    let inner = match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Class(Class::Bytes(class)) => class.ranges().len(),
        HirKind::Class(Class::Unicode(class)) => {
            let sequences = class.iter().flat_map(|it| Utf8Sequences::new(it.start(), it.end()));
            sequences.map(|sequence| sequence.len()).sum()
        }
        HirKind::Repetition(repeat) => {
            let times = repeat.max.unwrap_or(repeat.min).max(1);
            max_states(&repeat.sub).saturating_mul(times as usize)
        }
        kind => kind.subs().iter().map(max_states).fold(0, usize::saturating_add),
    };
    // The states that join it to its neighbours.
    inner.saturating_add(3)
}

fn has_literal_lf(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        kind => kind.subs().iter().any(has_literal_lf),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only the debug form of a matcher tells which engines it has. If this test fails, grep-regex
    /// has changed its limit on states, or regex-automata that form.
    #[test]
    fn the_padding_keeps_grep_regex_from_building_a_whole_dfa() {
        let has_whole_dfa = |pattern: &str| {
            format!("{:?}", builder(false).build(pattern).unwrap()).contains("DFA(Some(")
        };
        assert!(has_whole_dfa("[a-z]+[0-9]"), "the padding is no longer needed");
        assert!(!has_whole_dfa(&format!("{PADDING}[a-z]+[0-9]")), "the padding is too small");
    }
}
