//! Writing GNU grep's patterns in the syntax of Rust's regex, so that they match just the same.
//!
//! In a UTF-8 locale, Rust's own `\w`, `\b` and `(?i)` differ from glibc's: they take combining marks
//! for word characters, and the Kelvin sign for a K. So those are spelled out.

use std::fmt::Write;
use std::ops::RangeInclusive;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::flags::{Options, Syntax};
use super::locale::Locale;
use super::parse::{Unsupported, parse};
use super::syntax::{Anchor, Class, Node, is_word_at_edge};
use crate::NotMine;

/// The characters of UTF-8 that are no part of a word.
const NOT_WORD: &str = r"[^\p{Alphabetic}\p{Nd}_]";
/// The bytes that are letters in Latin-1. Where one is not valid UTF-8, `\b` takes it for a letter, but
/// `-w` does not.
const LATIN_LETTERS: &str = r"[\xAA\xB5\xBA\xC0-\xD6\xD8-\xF6\xF8-\xFF]";
const NO_BYTES: &str = "[a&&b]";

/// Writes one pattern.
struct Writer {
    regex: String,
    locale: Locale,
    ignores_case: bool,
}

/// Which ends of a node are also the ends of the whole match. There, and only there, a word's edge can
/// be tested in UTF-8 by taking one more character into the match.
#[derive(Clone, Copy)]
struct OpenEnds {
    start: bool,
    end: bool,
}

/// The engine's patterns for the command's.
pub(super) fn patterns(
    patterns: &[Vec<u8>],
    options: &Options,
    locale: Locale,
) -> Result<Vec<String>, NotMine> {
    let translated = patterns.iter().map(|pattern| translate(pattern, options, locale));
    translated
        .collect::<Result<_, _>>()
        .map_err(|what| NotMine::new(format!("a pattern with {what} is not supported")))
}

fn translate(pattern: &[u8], options: &Options, locale: Locale) -> Result<String, Unsupported> {
    let text: String = if locale.is_utf8 {
        str::from_utf8(pattern).map_err(|_| "bytes that are not UTF-8")?.to_owned()
    } else {
        pattern.iter().copied().map(char::from).collect()
    };
    let syntax = options.syntax.unwrap_or(Syntax::Basic);
    let node = parse(&text, syntax)?;
    let matches_words = options.matches_words && !options.request.whole_line;
    // GNU grep takes short cuts for these, with results of their own.
    if pattern.is_empty() && options.request.invert {
        return Err("-v and no text");
    }
    if matches_words && node.can_be_empty() {
        return Err("-w and a match that may be empty");
    }
    if text.contains('\0') {
        return Err("a NUL");
    }
    // With these, GNU grep's two matchers disagree.
    if options.matches_words && options.layout.cuts_out_matches {
        return Err("both -w and -o");
    }
    if options.ignores_case && syntax != Syntax::Fixed && has_escaped_letter(&text) {
        return Err("-i and a needless backslash");
    }
    let can_widen = !options.layout.cuts_out_matches && !options.request.whole_line;
    let mut writer = Writer { regex: String::new(), locale, ignores_case: options.ignores_case };
    let is_open = can_widen && !matches_words;
    writer.node(&node, OpenEnds { start: is_open, end: is_open })?;
    let regex = writer.regex;
    Ok(match (locale.is_utf8, matches_words) {
        (true, true) => before_word(NO_BYTES) + &regex + &after_word(NO_BYTES),
        (true, false) => regex,
        (false, true) => format!(r"(?-u:\b{{start-half}}{regex}\b{{end-half}})"),
        (false, false) => format!("(?-u:{regex})"),
    })
}

/// Whether `pattern` has a backslash before a letter that gives it no meaning, as in `\d`.
fn has_escaped_letter(pattern: &str) -> bool {
    let mut escaped = pattern.split(r"\\").flat_map(|part| part.split('\\').skip(1));
    escaped.any(|rest| rest.starts_with(|it: char| it.is_alphabetic() && !"bBsSwW".contains(it)))
}

impl Writer {
    fn node(&mut self, node: &Node, open: OpenEnds) -> Result<(), Unsupported> {
        match node {
            Node::Literal(literal) => match self.cases_of(*literal)?[..] {
                [only] => self.character(only),
                _ => {
                    self.class(&Class { ranges: vec![*literal..=*literal], ..Class::default() })?
                }
            },
            Node::Any => self.regex.push('.'),
            Node::Class(class) => self.class(class)?,
            Node::Anchor(anchor) => self.anchor(*anchor)?,
            Node::Repeat { node, min, max } => {
                self.regex += "(?:";
                self.node(node, OpenEnds { start: false, end: false })?;
                let max = max.map(|max| max.to_string()).unwrap_or_default();
                self.regex += &format!("){{{min},{max}}}");
            }
            Node::Choice(runs) => {
                self.regex += "(?:";
                for (index, run) in runs.iter().enumerate() {
                    if index > 0 {
                        self.regex.push('|');
                    }
                    self.run(run, open)?;
                }
                self.regex.push(')');
            }
        }
        Ok(())
    }

    fn run(&mut self, run: &[Node], open: OpenEnds) -> Result<(), Unsupported> {
        for (index, node) in run.iter().enumerate() {
            let open = OpenEnds {
                start: open.start && index == 0,
                end: open.end && index + 1 == run.len(),
            };
            match node {
                Node::Anchor(Anchor::WordEdge | Anchor::WordStart)
                    if self.locale.is_utf8 && open.start && is_word_at_edge(&run[1..], false) =>
                {
                    self.regex += &before_word(LATIN_LETTERS);
                }
                Node::Anchor(Anchor::WordEdge | Anchor::WordEnd)
                    if self.locale.is_utf8 && open.end && is_word_at_edge(&run[..index], true) =>
                {
                    self.regex += &after_word(LATIN_LETTERS);
                }
                _ => self.node(node, open)?,
            }
        }
        Ok(())
    }

    fn anchor(&mut self, anchor: Anchor) -> Result<(), Unsupported> {
        self.regex += match anchor {
            Anchor::LineStart => "^",
            Anchor::LineEnd => "$",
            _ if self.locale.is_utf8 => return Err("a word's edge in that place"),
            Anchor::WordEdge => r"(?:\b)",
            Anchor::NotWordEdge => r"\B",
            Anchor::WordStart => r"\b{start}",
            Anchor::WordEnd => r"\b{end}",
        };
        Ok(())
    }

    fn character(&mut self, character: char) {
        // Writing to a `String` cannot fail.
        let _ = match u32::from(character) {
            _ if character.is_ascii_alphanumeric() => self.regex.write_char(character),
            byte if character.is_ascii() || !self.locale.is_utf8 => {
                write!(self.regex, r"\x{byte:02X}")
            }
            number => write!(self.regex, r"\u{{{number:X}}}"),
        };
    }

    fn class(&mut self, class: &Class) -> Result<(), Unsupported> {
        self.regex += if class.is_negated { "[^" } else { "[" };
        for range in &class.ranges {
            self.check_range(range)?;
            for member in range.clone() {
                for case in self.cases_of(member)? {
                    self.character(case);
                }
            }
        }
        for name in &class.names {
            let is_any_case = self.ignores_case && (name == "upper" || name == "lower");
            let members =
                named_class(if is_any_case { "alpha" } else { name }, self.locale.is_utf8)?;
            self.regex += &members;
        }
        self.regex.push(']');
        Ok(())
    }

    /// Refuses a range whose members depend on the locale's order, or on how its ends are folded.
    fn check_range(&self, range: &RangeInclusive<char>) -> Result<(), Unsupported> {
        let is_within = |kind: fn(&char) -> bool| kind(range.start()) && kind(range.end());
        if range.start() == range.end() || is_within(char::is_ascii_digit) {
            return Ok(());
        }
        if !self.locale.orders_by_number || (self.locale.is_utf8 && !range.end().is_ascii()) {
            return Err("a range that depends on the locale");
        }
        let is_one_case =
            is_within(char::is_ascii_lowercase) || is_within(char::is_ascii_uppercase);
        if self.ignores_case
            && !is_one_case
            && range.clone().any(|member| member.is_ascii_alphabetic())
        {
            return Err("-i and a range that has more than letters");
        }
        Ok(())
    }

    /// The characters that `character` matches. With `-i`, those are all that have the same capital.
    fn cases_of(&self, character: char) -> Result<Vec<char>, Unsupported> {
        if !self.ignores_case || !(self.locale.is_utf8 || character.is_ascii()) {
            return Ok(vec![character]);
        }
        // Rust does not tell the one-character capital of the few that also have a longer one.
        if character != 'ß' && character.to_uppercase().len() > 1 {
            return Err("-i and a letter whose capital is several");
        }
        let capital_of = |it: char| if it == 'ß' { Some(it) } else { it.to_uppercase().next() };
        let capital = capital_of(character).unwrap_or(character);
        // Case folding leaves out the dotless i, whose capital is I.
        let mut similar =
            ClassUnicode::new([character, capital, 'ı'].map(|it| ClassUnicodeRange::new(it, it)));
        similar.case_fold_simple();
        let is_case =
            |it: &char| capital_of(*it) == Some(capital) && (self.locale.is_utf8 || it.is_ascii());
        Ok(similar.iter().flat_map(|range| range.start()..=range.end()).filter(is_case).collect())
    }
}

/// What can stand before a word in UTF-8: the line's start, another character, or a byte that ends no
/// valid character and is not among `letters`.
fn before_word(letters: &str) -> String {
    let stray = format!(r"(?:^|[\x00-\x7F])[\x80-\xBF]*[\x80-\xBF--{letters}]");
    format!(r"(?:^|{NOT_WORD}|(?-u:[\xC0-\xFF--{letters}]|{stray}))")
}

/// The same after a word, where the byte starts no valid character.
fn after_word(letters: &str) -> String {
    let cut_short = format!(r"[\xC2-\xF4--{letters}](?:$|[^\x80-\xBF])");
    format!(r"(?:$|{NOT_WORD}|(?-u:[\x80-\xC1\xF5-\xFF--{letters}]|{cut_short}))")
}

/// The members of `[:name:]`, as they are written inside a class.
fn named_class(name: &str, is_utf8: bool) -> Result<String, Unsupported> {
    const NAMES: [&str; 12] = [
        "alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space",
        "upper", "xdigit",
    ];
    /// The spaces that glibc lets a line break at.
    const SPACES: &str = r"\x20\t\u{1680}\u{2000}-\u{2006}\u{2008}-\u{200A}\u{205F}\u{3000}";
    Ok(match name {
        _ if !NAMES.contains(&name) => return Err("an unknown class"),
        _ if !is_utf8 || name == "digit" || name == "xdigit" => format!("[:{name}:]"),
        "alnum" => r"\p{Alphabetic}\p{Nd}".into(),
        // To glibc, the digits of other scripts are letters.
        "alpha" => r"\p{Alphabetic}[\p{Nd}--0-9]".into(),
        "blank" => SPACES.into(),
        "space" => format!(r"{SPACES}\n-\r\u{{2028}}\u{{2029}}"),
        "upper" => r"\p{Uppercase}\p{Lt}".into(),
        "lower" => r"\p{Lowercase}\u{1C5}\u{1C8}\u{1CB}\u{1F2}".into(),
        _ => return Err("that class in a UTF-8 locale"),
    })
}
