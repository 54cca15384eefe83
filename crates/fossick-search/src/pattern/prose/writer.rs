//! Writing the prose form of a regex.

use regex_syntax::escape;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

use super::parts::{self, Edge};
use super::typography::{self, BLANK, HYPHEN, INVISIBLE, SIGNS};
use crate::pattern::rewrite::without;
use crate::request::Marks;

/// The length from which a word may be broken anywhere, as layout does to an address or a key. So
/// long a word is not made by chance of the ends of two lines.
const LONG_WORD_CHARS: usize = 20;

/// Writes the text of a regex that also matches typeset text.
pub(super) struct ProseWriter {
    /// A regex for a line end, with the blanks around it.
    line_break: String,
    /// A regex for any number of the marks that a document's reader puts between words.
    marks: String,
    /// The request lets classes match a line end.
    spans_lines: bool,
    /// Unicode word boundaries are written. Without them, the regex is faster and matches more.
    pub(super) keeps_word_boundaries: bool,
    /// How many optional line breaks have been written. No match can span more.
    pub(super) breaks: usize,
    /// What has been written matches something that the original regex does not.
    pub(super) has_additions: bool,
}

/// What a regex has before and after one of its parts.
#[derive(Clone, Copy, Default)]
pub(super) struct Around {
    before: Side,
    after: Side,
    /// The part is inside a repeat, where an optional line break could be matched without end.
    is_repeated: bool,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Side {
    #[default]
    Nothing,
    /// That side has only what may match no text, such as `\b`, ` ` or `x?`.
    Optional,
    Text,
}

impl Side {
    fn with(self, part: &Hir) -> Self {
        if self == Self::Text || parts::needs_text(part) { Self::Text } else { Self::Optional }
    }
}

/// One part of a regex, such as a character or a repeat, with what lies around it.
struct ProsePart {
    hir: Hir,
    around: Around,
    is_in_long_word: bool,
}

fn in_place(hir: &Hir, around: Around) -> Vec<ProsePart> {
    let (mut parts, mut before) = (Vec::new(), around.before);
    for hir in parts::sequence(hir) {
        let around = Around { before, ..around };
        before = before.with(&hir);
        parts.push(ProsePart { hir, around, is_in_long_word: false });
    }
    let mut after = around.after;
    for part in parts.iter_mut().rev() {
        part.around.after = after;
        after = after.with(&part.hir);
    }
    for word in parts.split_mut(|part| parts::is_space(&part.hir)) {
        if word.len() >= LONG_WORD_CHARS {
            word.iter_mut().for_each(|part| part.is_in_long_word = true);
        }
    }
    parts
}

impl ProseWriter {
    pub(super) fn new(marks: Marks, spans_lines: bool) -> Self {
        let breaks = [&[r"\n\n?"], marks.line_breaks].concat().join("|");
        Self {
            line_break: format!("{BLANK}*(?:{breaks}){BLANK}*"),
            marks: format!("(?:{})*", [&[INVISIBLE], marks.between_words].concat().join("|")),
            spans_lines,
            keeps_word_boundaries: true,
            breaks: 0,
            has_additions: false,
        }
    }

    pub(super) fn write(&mut self, hir: &Hir, around: Around) -> String {
        let parts = in_place(hir, around);
        let (mut regex, mut start) = (String::new(), 0);
        while start < parts.len() {
            let longest_sign = signs_at(&parts, start).into_iter().map(|(_, end)| end).max();
            let end = longest_sign.unwrap_or(start + 1);
            regex += &self.spellings(&parts, start, end);
            regex += &self.gap_before(&parts, end);
            start = end;
        }
        regex
    }

    /// A regex for each way to typeset the parts from `start` to `end`, with ligatures and other
    /// signs or without.
    fn spellings(&mut self, parts: &[ProsePart], start: usize, end: usize) -> String {
        let mut heads = vec![(self.part(parts, start), start + 1)];
        for (sign, next) in signs_at(parts, start).into_iter().filter(|&(_, next)| next <= end) {
            self.has_additions = true;
            heads.push((sign.to_string(), next));
        }
        let mut ways = Vec::new();
        for (mut way, next) in heads {
            if next < end {
                way += &self.gap_before(parts, next);
                way += &self.spellings(parts, next, end);
            }
            ways.push(way);
        }
        one_of(ways)
    }

    /// A regex for what typesetting may put before the part at `index`, such as a hyphen and a line
    /// end. Empty at either end of a match.
    fn gap_before(&mut self, parts: &[ProsePart], index: usize) -> String {
        let [left, right, ..] = &parts[index - 1..] else { return String::new() };
        let is_look = |part: &ProsePart| matches!(part.hir.kind(), HirKind::Look(_));
        let is_inside = right.around.before == Side::Text && left.around.after == Side::Text;
        if !is_inside || is_look(left) || is_look(right) {
            return String::new();
        }
        self.has_additions = true;
        let (last, first) = (Edge::last(&left.hir), Edge::first(&right.hir));
        let mut gap = if last.is_alphanumeric() && first.is_alphanumeric() {
            format!("{INVISIBLE}*")
        } else {
            self.marks.clone()
        };
        let may_hyphenate = last.is_letter && first.is_letter;
        let may_break = (last.allows_break_after && left.around.before == Side::Text)
            || (last.is_unspaced || first.is_unspaced)
            || (left.is_in_long_word && right.is_in_long_word && is_spelled_out(left, right));
        let hyphen = match (may_hyphenate, may_break) {
            (false, false) => return gap,
            (true, false) => HYPHEN.to_owned(),
            (true, true) => format!("{HYPHEN}?"),
            (false, true) => String::new(),
        };
        if !left.around.is_repeated {
            self.breaks += 1;
            gap += &format!("(?:{hyphen}{})??", self.line_break);
        }
        gap
    }

    fn part(&mut self, parts: &[ProsePart], index: usize) -> String {
        let ProsePart { hir, around, .. } = &parts[index];
        let regex = self.as_written(hir, *around);
        if !is_between_words(parts, index) {
            return regex;
        }
        self.has_additions = true;
        let mut ways = vec![regex, format!("{BLANK}+")];
        if !around.is_repeated {
            self.breaks += 1;
            ways.push(self.line_break.clone());
        }
        one_of(ways)
    }

    fn as_written(&mut self, part: &Hir, around: Around) -> String {
        match part.kind() {
            HirKind::Alternation(subs) => {
                one_of(subs.iter().map(|sub| self.write(sub, around)).collect())
            }
            HirKind::Repetition(repeat) => {
                let mut inside = around;
                if repeat.max != Some(1) {
                    let (before, after) = (Side::Optional, Side::Optional);
                    inside = Around { before, after, is_repeated: true };
                } else if parts::is_space(part) {
                    // The caller decides whether a line may end here.
                    inside.is_repeated = true;
                }
                let sub = self.write(&repeat.sub, inside);
                let max = repeat.max.map(|max| max.to_string()).unwrap_or_default();
                format!("(?:{sub}){{{},{max}}}{}", repeat.min, if repeat.greedy { "" } else { "?" })
            }
            // A pattern for single lines takes each line for the whole text.
            HirKind::Look(Look::Start) if !self.spans_lines => Hir::look(Look::StartLF).to_string(),
            HirKind::Look(Look::End) if !self.spans_lines => Hir::look(Look::EndLF).to_string(),
            HirKind::Look(_)
                if !self.keeps_word_boundaries
                    && part.properties().look_set().contains_word_unicode() =>
            {
                String::new()
            }
            HirKind::Class(class) if !self.spans_lines => {
                self.with_variants(&Hir::class(without(class, b'\n')))
            }
            _ => self.with_variants(part),
        }
    }

    fn with_variants(&mut self, part: &Hir) -> String {
        let listed = parts::listed(part);
        let mut ways = vec![part.to_string()];
        let variants = listed.iter().flat_map(|&typed| typography::variants(typed));
        let variants = ClassUnicode::new(variants.map(|it| ClassUnicodeRange::new(it, it)));
        if !variants.ranges().is_empty() {
            ways.push(Hir::class(Class::Unicode(variants)).to_string());
        }
        ways.extend(listed.into_iter().filter_map(typography::decomposed).map(|it| escape(&it)));
        self.has_additions |= ways.len() > 1;
        one_of(ways)
    }
}

fn one_of(mut ways: Vec<String>) -> String {
    if ways.len() == 1 { ways.remove(0) } else { format!("(?:{})", ways.join("|")) }
}

fn is_spelled_out(left: &ProsePart, right: &ProsePart) -> bool {
    !parts::listed(&left.hir).is_empty() || !parts::listed(&right.hir).is_empty()
}

/// Whether `parts[index]` is one space between two pieces of text, where a document may wrap. An
/// optional space (`\s*`) counts only between letters: beside punctuation, as in `a\s*=`, it is
/// meant for code's spacing.
fn is_between_words(parts: &[ProsePart], index: usize) -> bool {
    let ProsePart { hir, around, .. } = &parts[index];
    let (left, right) = (parts[..index].last(), parts.get(index + 1));
    if !parts::is_space(hir)
        || (around.before, around.after) != (Side::Text, Side::Text)
        || [left, right].into_iter().flatten().any(|part| parts::is_space(&part.hir))
    {
        return false;
    }
    match hir.properties().minimum_len() {
        Some(0) => {
            left.is_some_and(|left| Edge::last(&left.hir).is_letter)
                && right.is_some_and(|right| Edge::first(&right.hir).is_letter)
        }
        length => length == Some(1),
    }
}

/// The ligatures and other signs that can stand for the parts from `start` on, each with the index
/// after its last part. At either end of a regex, some of a ligature's letters are enough.
fn signs_at(parts: &[ProsePart], start: usize) -> Vec<(char, usize)> {
    let rest = &parts[start..];
    let mut signs = Vec::new();
    for (letters, sign) in SIGNS {
        let is_ligature = typography::is_ligature(sign);
        let may_start_inside = is_ligature && rest[0].around.before == Side::Nothing;
        let may_end_inside = is_ligature && rest[rest.len() - 1].around.after == Side::Nothing;
        for skipped in 0..if may_start_inside { letters.len() } else { 1 } {
            let letters = &letters[skipped..];
            if (letters.len() <= rest.len() || may_end_inside)
                && letters.chars().zip(rest).all(|(letter, part)| parts::spells(&part.hir, letter))
            {
                signs.push((sign, start + letters.len().min(rest.len())));
            }
        }
    }
    signs
}
