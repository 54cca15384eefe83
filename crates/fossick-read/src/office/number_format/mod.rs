//! A spreadsheet's number formats, such as `"$"#,##0.00;("$"#,##0.00)`.
//!
//! A format gives a number its meaning: a unit, a scale, leading zeros, or that it counts days. All
//! of that is kept. Its rounding is not, so the result has every stored digit. That is why this is
//! not left to a crate that imitates Excel's display.

mod parse;

use super::dates::{self, DateKind, Epoch};

/// Excel refuses a longer code. A code's text is repeated in every cell that has it.
const MAX_CODE_CHARS: usize = 255;
/// For positive numbers, negative numbers, zero and text.
const MAX_SECTIONS: usize = 4;

/// With no sections, it is the General format.
#[derive(Default)]
pub(super) struct NumberFormat {
    sections: Vec<Section>,
}

#[derive(Default)]
struct Section {
    /// A comparison such as `<=`, and the number to compare with.
    condition: Option<(String, f64)>,
    tokens: Vec<Token>,
    date: Option<DateKind>,
    has_grouping: bool,
    percent_signs: i32,
    /// Each comma after the digits divides by a thousand.
    scaling_commas: i32,
}

#[derive(PartialEq)]
enum Token {
    Literal(char),
    /// `0` is always filled; `#` and `?` only with a digit that counts.
    Digit {
        is_required: bool,
    },
    Point,
    /// The number in its plain form. It also stands for an exponent form or a fraction.
    General,
    Text,
}

impl NumberFormat {
    pub(super) fn built_in(id: u32) -> Self {
        Self::parse(match id {
            2 => "0.00",
            3 => "#,##0",
            4 => "#,##0.00",
            5 | 6 | 42 => "$#,##0;($#,##0)",
            7 | 8 | 44 => "$#,##0.00;($#,##0.00)",
            9 => "0%",
            10 => "0.00%",
            14..=17 | 22 | 27..=31 | 34..=36 | 50..=58 | 71..=74 | 77 | 81 => "y",
            18..=21 | 32 | 33 | 45 | 75 | 76 | 78 => "s",
            37 | 38 | 41 => "#,##0;(#,##0)",
            39 | 40 | 43 => "#,##0.00;(#,##0.00)",
            46 | 79 => "[h]",
            47 | 80 => "s.0",
            _ => return Self::default(),
        })
    }

    pub(super) fn parse(code: &str) -> Self {
        let mut sections = Vec::new();
        if !code.is_empty() && code.chars().count() <= MAX_CODE_CHARS {
            let mut rest = Some(code);
            while let Some(code) = rest
                && sections.len() < MAX_SECTIONS
            {
                let section;
                (section, rest) = Section::parse(code);
                sections.push(section);
            }
        }
        if matches!(&*sections, [only] if only.tokens == [Token::General] && only.date.is_none()) {
            sections.clear();
        }
        Self { sections }
    }

    /// A number as it is stored in the file.
    pub(super) fn show_number(&self, stored: &str, epoch: Epoch) -> String {
        let stored = stored.trim();
        let Some(number) = stored.parse().ok().filter(|it: &f64| it.is_finite()) else {
            return stored.to_owned();
        };
        // A whole number may be an id that is longer than a float can hold.
        let plain = if stored.contains(['.', 'e', 'E']) { decimal(number) } else { stored.into() };
        let Some(section) = self.section_for(number) else { return plain };
        if let Some(kind) = section.date {
            return dates::show(number, kind, epoch).unwrap_or(plain);
        }
        if section.tokens.is_empty() {
            return if number == 0.0 { plain } else { format!("[hidden: {plain}]") };
        }
        let shown = section.show(number.abs(), plain.trim_start_matches('-'));
        let shown = shown.trim();
        if number == 0.0 && !shown.contains(char::is_alphanumeric) {
            // Accounts show zero as a dash.
            return plain;
        }
        let mut is_exact = section.has_digits() && section.scaling_commas == 0;
        let mut sign = "";
        if number < 0.0 && section.has_digits() {
            // Only what sets it apart from the positive number's form can be its sign.
            let positive = self.section_for(-number).unwrap_or(section);
            if section.literals().next().is_none() || section.literals().eq(positive.literals()) {
                sign = "-";
            } else if section.count_signs() <= positive.count_signs() {
                // The sign is a word or a symbol, as in `5 CR`.
                is_exact = false;
            }
        }
        if is_exact { format!("{sign}{shown}") } else { format!("{sign}{shown} (={plain})") }
    }

    /// A cell's text, with what the format puts around it.
    pub(super) fn show_text(&self, text: String) -> String {
        let Some(section) = self.sections.last() else { return text };
        let Some(place) = section.tokens.iter().position(|token| *token == Token::Text) else {
            if self.sections.len() < MAX_SECTIONS || section.has_digits() {
                return text;
            }
            // The section for text has no place for it.
            return match literals(&section.tokens).collect::<String>().trim() {
                "" => format!("[hidden: {text}]"),
                shown => format!("{shown} (={text})"),
            };
        };
        let before: String = literals(&section.tokens[..place]).collect();
        let after: String = literals(&section.tokens[place..]).collect();
        format!("{}{text}{}", before.trim_start(), after.trim_end())
    }

    fn section_for(&self, number: f64) -> Option<&Section> {
        let mut sections = &self.sections[..self.sections.len().min(3)];
        if let [others @ .., last] = sections
            && last.tokens.contains(&Token::Text)
        {
            sections = others;
        }
        if sections.iter().any(|section| section.condition.is_some()) {
            let applies = |&(index, section): &(usize, &Section)| match &section.condition {
                Some((comparison, limit)) => holds(number, comparison, *limit),
                None => index != 1 || sections.len() == 2 || number < 0.0,
            };
            return sections.iter().enumerate().find(applies).map(|(_, section)| section);
        }
        match sections {
            [_, negative, ..] if number < 0.0 => Some(negative),
            [_, _, zero] if number == 0.0 => Some(zero),
            _ => sections.first(),
        }
    }
}

fn holds(number: f64, comparison: &str, limit: f64) -> bool {
    (number < limit && comparison.contains('<'))
        || (number > limit && comparison.contains('>'))
        || (number == limit && comparison.contains('='))
}

fn literals(tokens: &[Token]) -> impl Iterator<Item = char> {
    tokens.iter().filter_map(|token| match token {
        Token::Literal(character) => Some(*character),
        _ => None,
    })
}

impl Section {
    fn has_digits(&self) -> bool {
        self.tokens.iter().any(|token| matches!(token, Token::Digit { .. } | Token::General))
    }

    fn literals(&self) -> impl Iterator<Item = char> {
        literals(&self.tokens).filter(|character| !character.is_whitespace())
    }

    /// Accounts put a negative number in brackets.
    fn count_signs(&self) -> usize {
        self.literals().filter(|character| matches!(character, '-' | '−' | '(')).count()
    }

    /// `plain` is the digits of `magnitude`.
    fn show(&self, magnitude: f64, plain: &str) -> String {
        let point = self.tokens.iter().position(|token| *token == Token::Point);
        let (whole_tokens, fraction_tokens) =
            self.tokens.split_at(point.unwrap_or(self.tokens.len()));
        let scaled = magnitude * 100_f64.powi(self.percent_signs);
        let digits = if self.scaling_commas > 0 {
            // The stored number follows, so this one is rounded as a person sees it.
            let precision = 10_f64.powi(count_digits(fraction_tokens) as i32);
            decimal((scaled * precision / 1000_f64.powi(self.scaling_commas)).round() / precision)
        } else if self.percent_signs > 0 {
            decimal(scaled)
        } else {
            plain.to_owned()
        };
        if self.tokens.contains(&Token::General)
            || !digits.chars().all(|it| it == '.' || it.is_ascii_digit())
        {
            let place = self.tokens.iter().position(|token| !matches!(token, Token::Literal(_)));
            let (before, after) = self.tokens.split_at(place.unwrap_or(0));
            return literals(before).chain(digits.chars()).chain(literals(after)).collect();
        }
        if !self.has_digits() {
            return literals(&self.tokens).collect();
        }
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let is_required = |token: &Token| *token == Token::Digit { is_required: true };
        let places = fraction_tokens.iter().rposition(is_required);
        let places = places.map_or(0, |last| count_digits(&fraction_tokens[..=last]));
        let width = whole_tokens.iter().position(is_required);
        let width = width.map_or(0, |first| count_digits(&whole_tokens[first..]));
        // With no point in the code, a fraction goes after the last digit and before any unit.
        let last_digit = whole_tokens.iter().rposition(|it| matches!(it, Token::Digit { .. }));
        let end = point.or(last_digit.map(|last| last + 1)).unwrap_or(0);
        let whole = if width == 0 && magnitude == 0.0 && point.is_none() { "" } else { whole };
        let mut shown = self.place_whole_digits(&self.tokens[..end], &format!("{whole:0>width$}"));
        if places > 0 || !fraction.is_empty() {
            shown += &format!(".{fraction:0<places$}");
        }
        shown.extend(literals(&self.tokens[end..]));
        shown
    }

    /// Fills the places from the right, as in `000-0000`. The first takes all that are left.
    fn place_whole_digits(&self, tokens: &[Token], digits: &str) -> String {
        let mut digits = digits.chars().rev().enumerate();
        let mut places_left = count_digits(tokens);
        let mut reversed = Vec::new();
        let mut place = |reversed: &mut Vec<char>, count| {
            for (index, digit) in digits.by_ref().take(count) {
                if self.has_grouping && index > 0 && index % 3 == 0 {
                    reversed.push(',');
                }
                reversed.push(digit);
            }
        };
        if places_left == 0 {
            place(&mut reversed, usize::MAX);
        }
        for token in tokens.iter().rev() {
            match token {
                Token::Literal(character) => reversed.push(*character),
                Token::Digit { .. } => {
                    places_left -= 1;
                    place(&mut reversed, if places_left == 0 { usize::MAX } else { 1 });
                }
                _ => {}
            }
        }
        reversed.into_iter().rev().collect()
    }
}

fn count_digits(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| matches!(token, Token::Digit { .. })).count()
}

/// To the 15 digits that a spreadsheet keeps, so that 1.1 is not 1.1000000000000001.
fn decimal(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    let is_extreme = rounded != 0.0 && !(1e-9..1e21).contains(&rounded.abs());
    if is_extreme { format!("{rounded:e}") } else { rounded.to_string() }
}
