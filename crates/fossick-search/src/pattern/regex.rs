//! A request's patterns, compiled. grep-regex decides what matches, by the patterns themselves or by
//! an ASCII form that is equal on the text at hand, or in a document by their prose form. The rest of
//! what is worked out here only rules text out.

use std::sync::OnceLock;

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_automata::meta;
use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::translate::TranslatorBuilder;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::compile::{LazyMatcher, builder, longest_matcher};
use super::explicit_cr::{self, Spelling};
use super::{
    LineFilter, OpenLetters, ProseForm, ProseMatcher, RequiredLiterals, rewrite, syntax_error,
};
use crate::error::{Error, ErrorKind};
use crate::exec::{Semaphore, Stop};
use crate::limits::{LIGHT_PATTERN_CHARS, PATTERN_BYTES, PROSE_PATTERN_BYTES, UNICODE_CLASSES};
use crate::request::{Case, Grep, Marks};

/// A request's patterns, compiled, with what a search needs to know about them.
pub(crate) struct Regex {
    /// The matcher that is right for any text. [`Matchers`](super::Matchers) chooses between this
    /// and `ascii_matcher`.
    pub(super) matcher: LazyMatcher,
    /// A matcher that is quicker to compile, but right only for ASCII lines. `None` if it would
    /// save nothing.
    pub(super) ascii_matcher: Option<LazyMatcher>,
    /// A match can reach past its line, so a file must be searched whole.
    pub(crate) spans_lines: bool,
    /// The regex has an anchor such as `$`, so a CR before the line end could hide a match.
    pub(crate) is_anchored_to_line_end: bool,
    /// The pattern spells out a CR, so the searched text keeps its CRs. See [`explicit_cr`].
    pub(crate) has_explicit_cr: bool,
    /// The searched text keeps its CRs: because the pattern spells one out, or in an emulation.
    pub(crate) keeps_crs: bool,
    /// The regex that makes a match as long as it can be, if an emulation asks for that.
    pub(crate) longest: Option<meta::Regex>,
    pub(crate) has_non_ascii: bool,
    /// The regex is so large that it could take long to compile, or to search a block with.
    pub(crate) is_heavy: bool,
    pub(crate) literals: RequiredLiterals,
    pub(crate) open_letters: OpenLetters,
    /// A [`LineFilter`] is valid for this search, and might be faster than the matcher.
    pub(crate) can_filter_lines: bool,
    /// The request's replacement has a `$`, and so could name a capture group.
    needs_groups: bool,
    /// A matcher for the patterns as they were written. Set if capture groups are needed, and
    /// `matcher` was rewritten without them.
    as_written: Option<LazyMatcher>,
    /// All the patterns as one regex.
    hir: Hir,
    line_filter: OnceLock<Option<LineFilter>>,
    prefilter: OnceLock<Option<RegexMatcher>>,
    /// The marks that readers put into the text of documents, which the prose form steps over.
    marks: Marks,
    /// The length of all the patterns together, in bytes.
    length: usize,
    prose_form: OnceLock<ProseForm>,
}

/// One of a request's patterns, with its syntax tree.
struct ParsedPattern {
    text: String,
    ast: Ast,
    spelling: Spelling,
}

/// The flags that all of a request's patterns are compiled with.
#[derive(Clone, Copy)]
struct Flags {
    ignores_case: bool,
    dot_all: bool,
    whole_line: bool,
    /// `^`, `$` and `.` take a CR for a line end too.
    is_crlf: bool,
}

impl Regex {
    /// Compiles the patterns of `request`. A large pattern first waits for a permit from
    /// `heavy_compiles`.
    pub(crate) fn compile(
        request: &Grep,
        heavy_compiles: &Semaphore,
        stop: &Stop,
    ) -> Result<Self, Error> {
        let mut permit = None;
        let length = checked_length(request)?;
        if length > LIGHT_PATTERN_CHARS {
            permit = Some(heavy_compiles.acquire(stop)?);
        }
        // Each is parsed alone, because grep-regex would let `a)|(b` through in its group.
        let mut patterns = Vec::new();
        for pattern in &request.patterns {
            let text =
                if request.literal { regex_syntax::escape(pattern) } else { pattern.clone() };
            let ast = parse(&text)?;
            patterns.push(ParsedPattern { spelling: Spelling::of(&ast), text, ast });
        }
        let flags = Flags::of(request, &patterns);
        let hirs = patterns.iter().map(|pattern| flags.translate(&pattern.text, &pattern.ast));
        let hirs = hirs.collect::<Result<Vec<_>, _>>()?;

        let is_heavy =
            hirs.iter().map(expanded_length).fold(0, usize::saturating_add) > LIGHT_PATTERN_CHARS;
        if is_heavy && permit.is_none() {
            permit = Some(heavy_compiles.acquire(stop)?);
        }
        let is_emulated = request.emulation.is_some();
        let spans_lines =
            request.multiline && hirs.iter().any(|hir| can_span_lines(hir, is_emulated));
        let has_explicit_cr =
            !is_emulated && patterns.iter().any(|pattern| pattern.spelling.has_cr());
        let is_anchored_to_line_end = hirs.iter().any(is_anchored_to_line_end);
        let has_non_ascii = !request.patterns.iter().all(|pattern| pattern.is_ascii())
            || hirs.iter().any(has_non_ascii_text);
        let literals = RequiredLiterals::OneOf(hirs.iter().map(RequiredLiterals::of).collect());
        let open_letters = OpenLetters::of(&hirs);
        let mut hir = Hir::alternation(hirs);
        if request.word && !request.whole_line {
            hir = rewrite::as_word(hir);
        }
        let is_one_literal = hir.properties().is_literal();

        let mut longest = None;
        if request.text_rules().is_some_and(|rules| rules.takes_longest) && !is_one_literal {
            longest = Some(longest_matcher(&hir)?);
        }

        let mut builder = builder(spans_lines);
        if flags.is_crlf {
            builder.crlf(true);
            if spans_lines {
                builder.line_terminator(None);
            }
        }
        builder.word(request.word && !request.whole_line);
        let needs_groups = request.replacement.as_ref().is_some_and(|text| text.contains('$'));
        let mut as_written = None;
        if needs_groups && has_explicit_cr {
            let mut builder = builder.clone();
            flags.apply(&mut builder);
            builder.fixed_strings(request.literal);
            as_written = Some(LazyMatcher::compile_now(&builder, &request.patterns)?);
        }
        let matcher = if has_explicit_cr {
            LazyMatcher::compile_now(&builder, &with_explicit_crs(&patterns, flags, spans_lines)?)?
        } else {
            flags.apply(&mut builder);
            let texts: Vec<_> = patterns.into_iter().map(|pattern| pattern.text).collect();
            match LazyMatcher::deferred(&builder, &texts, &hir, spans_lines) {
                // Nothing here checks the pattern for a CR, which is then an error.
                Some(matcher) if !flags.is_crlf => matcher,
                _ => LazyMatcher::compile_now(
                    builder.fixed_strings(request.literal),
                    &request.patterns,
                )?,
            }
        };
        let mut ascii_matcher = None;
        if !matcher.is_compiled() && rewrite::needs_unicode(&hir) {
            ascii_matcher = LazyMatcher::for_ascii(&hir, spans_lines);
        }
        drop(permit);
        Ok(Self {
            matcher,
            ascii_matcher,
            spans_lines,
            is_anchored_to_line_end,
            has_explicit_cr,
            keeps_crs: has_explicit_cr || is_emulated,
            longest,
            has_non_ascii,
            is_heavy,
            literals,
            open_letters,
            can_filter_lines: !(spans_lines
                || has_explicit_cr
                || flags.is_crlf
                || request.invert
                || is_one_literal),
            needs_groups,
            as_written,
            hir,
            line_filter: OnceLock::new(),
            prefilter: OnceLock::new(),
            marks: request.documents.map(|it| it.extractor.marks()).unwrap_or_default(),
            length,
            prose_form: OnceLock::new(),
        })
    }

    pub(crate) fn has_full_matcher(&self) -> bool {
        self.matcher.is_compiled()
    }

    /// A matcher that has the capture groups as they were written, for a replacement. `None` if no
    /// group is needed.
    pub(crate) fn group_matcher(&self) -> Option<&RegexMatcher> {
        if !self.needs_groups {
            return None;
        }
        Some(self.as_written.as_ref().unwrap_or(&self.matcher).get())
    }

    /// The filter that rules out lines, built when it is first asked for. `None` if this search can
    /// have none.
    pub(crate) fn line_filter(&self) -> Option<&LineFilter> {
        if !self.can_filter_lines {
            return None;
        }
        self.line_filter.get_or_init(|| LineFilter::new(&self.hir)).as_ref()
    }

    /// Compiles the form of the regex that documents are searched with, unless that is done. A
    /// search calls this only when it meets a document. A large pattern first waits for a permit
    /// from `heavy_compiles`.
    pub(crate) fn compile_prose_form(&self, heavy_compiles: &Semaphore, stop: &Stop) {
        self.prose_form.get_or_init(|| {
            // The prose form has no groups, and expects text without CRs.
            if self.has_explicit_cr || self.needs_groups {
                return ProseForm::Unneeded;
            } else if self.length > PROSE_PATTERN_BYTES {
                return ProseForm::TooLarge;
            }
            let mut _permit = None;
            if self.is_heavy {
                let Ok(permit) = heavy_compiles.acquire(stop) else { return ProseForm::Unneeded };
                _permit = Some(permit);
            }
            ProseForm::new(&self.hir, self.marks, self.spans_lines)
        });
    }

    /// The matcher for documents. `None` if the pattern needs none, or it has not been compiled.
    pub(crate) fn prose_matcher(&self) -> Option<&ProseMatcher> {
        if let ProseForm::Compiled(matcher) = self.prose_form.get()? { Some(matcher) } else { None }
    }

    pub(crate) fn is_too_large_for_prose(&self) -> bool {
        matches!(self.prose_form.get(), Some(ProseForm::TooLarge))
    }

    /// A regex that matches within some line of every file that has a match. It spares a multiline
    /// search from holding a large file that cannot match.
    pub(crate) fn prefilter(&self) -> Option<&RegexMatcher> {
        let compile = || {
            let texts = self.literals.best_texts().filter(|texts| !texts.is_empty())?;
            builder(true).case_insensitive(true).fixed_strings(true).build_many(&texts).ok()
        };
        self.prefilter.get_or_init(compile).as_ref()
    }
}

impl Flags {
    fn of(request: &Grep, patterns: &[ParsedPattern]) -> Self {
        let ignores_case = match request.case {
            Case::Sensitive => false,
            Case::Insensitive => true,
            Case::Smart => {
                patterns.iter().any(|pattern| pattern.spelling.has_literal)
                    && !patterns.iter().any(|pattern| pattern.spelling.has_capital)
            }
        };
        let dot_all = request.multiline && request.dot_all;
        let is_crlf = request.text_rules().is_some_and(|rules| rules.is_crlf);
        Self { ignores_case, dot_all, whole_line: request.whole_line, is_crlf }
    }

    fn apply(self, builder: &mut RegexMatcherBuilder) {
        builder.case_insensitive(self.ignores_case).dot_matches_new_line(self.dot_all);
        builder.whole_line(self.whole_line);
    }

    fn translate(self, text: &str, ast: &Ast) -> Result<Hir, Error> {
        let mut builder = TranslatorBuilder::new();
        builder.utf8(false).multi_line(true).crlf(self.is_crlf);
        builder.dot_matches_new_line(self.dot_all).case_insensitive(self.ignores_case);
        let translated = builder.build().translate(text, ast);
        let hir = translated.map_err(|error| syntax_error::from_parser(text, &error.into()))?;
        Ok(if self.whole_line { rewrite::as_line(hir) } else { hir })
    }
}

/// The length of all the patterns. Refuses those that are past a limit before any is parsed.
fn checked_length(request: &Grep) -> Result<usize, Error> {
    let patterns = &request.patterns;
    if patterns.is_empty() {
        return Err(Error::new(ErrorKind::InvalidArgument, "there is no pattern"));
    }
    let length = patterns.iter().map(|pattern| pattern.len().max(1)).sum();
    if length > PATTERN_BYTES {
        return Err(Error::too_large("the pattern", PATTERN_BYTES, "bytes"));
    }
    let classes: usize = patterns.iter().map(|pattern| unicode_classes(pattern)).sum();
    if !request.literal && classes > UNICODE_CLASSES {
        return Err(syntax_error::too_large());
    }
    Ok(length)
}

fn parse(pattern: &str) -> Result<Ast, Error> {
    let parsed = ast::parse::Parser::new().parse(pattern);
    parsed.map_err(|error| syntax_error::from_parser(pattern, &error.into()))
}

/// Rewrites `patterns` for text that keeps its CRs.
fn with_explicit_crs(
    patterns: &[ParsedPattern],
    flags: Flags,
    spans_lines: bool,
) -> Result<Vec<String>, Error> {
    let mut rewritten = Vec::new();
    for pattern in patterns {
        let marked = pattern.spelling.marked(&pattern.text);
        let hir = flags.translate(&marked, &parse(&marked)?)?;
        rewritten.push(explicit_cr::for_text_with_crs(&hir, spans_lines).to_string());
    }
    Ok(rewritten)
}

/// How many characters and classes `hir` has, once its repeats are written out.
fn expanded_length(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(repeat) => {
            let times = repeat.max.unwrap_or(repeat.min).max(1);
            expanded_length(&repeat.sub).saturating_mul(times as usize)
        }
        kind => kind.subs().iter().map(expanded_length).fold(0, usize::saturating_add).max(1),
    }
}

/// How many large Unicode classes, such as `\w` or `\pL`, `pattern` has.
fn unicode_classes(pattern: &str) -> usize {
    let escapes = pattern.split(r"\\").flat_map(|part| part.split('\\').skip(1));
    escapes.filter(|escape| escape.starts_with(['w', 'W', 'p', 'P'])).count()
}

/// Whether `hir` can match a line end, or has `\A` or `\z`, which mean the ends of the file. To
/// rg, `^` and `$` count too.
fn can_span_lines(hir: &Hir, is_emulated: bool) -> bool {
    let looks = hir.properties().look_set();
    looks.contains_anchor_haystack()
        || (is_emulated && looks.contains_anchor_line())
        || can_match_lf(hir)
}

fn can_match_lf(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.contains(&b'\n'),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&'\n'))
        }
        HirKind::Class(Class::Bytes(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&b'\n'))
        }
        kind => kind.subs().iter().any(can_match_lf),
    }
}

fn is_anchored_to_line_end(hir: &Hir) -> bool {
    let looks = hir.properties().look_set();
    looks.contains_anchor_haystack() || looks.contains_anchor_crlf() || looks.contains(Look::EndLF)
}

fn has_non_ascii_text(hir: &Hir) -> bool {
    match hir.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).is_ok_and(|text| !text.is_ascii()),
        kind => kind.subs().iter().any(has_non_ascii_text),
    }
}
