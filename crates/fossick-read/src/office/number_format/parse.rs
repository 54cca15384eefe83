//! Reading one section of a number format's code.

use super::{Section, Token};
use crate::office::dates::DateKind;

impl Section {
    /// The first section of `code`, and the code after its semicolon.
    pub(super) fn parse(code: &str) -> (Self, Option<&str>) {
        let mut section = Self::default();
        // The letters of a date or time, with the zeros of a fraction of a second.
        let mut date_code = String::new();
        let mut is_plain_number = false;
        let (mut characters, mut rest) = (code.chars(), None);
        while let Some(character) = characters.next() {
            let after = characters.as_str();
            let follows_digit =
                matches!(section.tokens.last(), Some(Token::Digit { .. } | Token::Point));
            match character.to_ascii_lowercase() {
                ';' => {
                    rest = Some(after);
                    break;
                }
                '"' => {
                    let quoted = characters.by_ref().take_while(|&next| next != '"');
                    section.tokens.extend(quoted.map(Token::Literal));
                }
                '\\' => section.tokens.extend(characters.next().map(Token::Literal)),
                // These pad with the next character, for alignment.
                '_' | '*' => drop(characters.next()),
                '[' => {
                    let (inside, after) = after.split_once(']').unwrap_or((after, ""));
                    section.parse_brackets(inside, &mut date_code);
                    characters = after.chars();
                }
                'g' if after.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("eneral")) => {
                    section.tokens.push(Token::General);
                    characters = after[6..].chars();
                }
                'e' if section.has_digits() && after.starts_with(['+', '-']) => {
                    is_plain_number = true;
                    characters = after[1..].chars();
                }
                '/' if section.has_digits() && is_denominator(after) => {
                    is_plain_number = true;
                    characters = after.trim_start().trim_start_matches(char::is_numeric).chars();
                }
                letter @ ('y' | 'm' | 'd' | 'h' | 's') => date_code.push(letter),
                '0' if date_code.ends_with(['s', ']']) => date_code.push('0'),
                '0' | '#' | '?' => {
                    section.tokens.push(Token::Digit { is_required: character == '0' })
                }
                '.' if !section.tokens.contains(&Token::Point)
                    && (follows_digit || after.starts_with(['0', '#', '?'])) =>
                {
                    section.tokens.push(Token::Point);
                }
                ',' if follows_digit && after.starts_with(['0', '#', '?']) => {
                    section.has_grouping = true
                }
                ',' if follows_digit => section.scaling_commas += 1,
                '@' => section.tokens.push(Token::Text),
                _ => {
                    if character == '%' {
                        section.percent_signs += 1;
                    }
                    section.tokens.push(Token::Literal(character));
                }
            }
        }
        section.date = DateKind::of(&date_code);
        if is_plain_number {
            section.replace_digits_with_general();
        }
        (section, rest)
    }

    /// A currency, a condition or elapsed time. A colour or a locale changes no meaning.
    fn parse_brackets(&mut self, inside: &str, date_code: &mut String) {
        let limit = inside.trim_start_matches(['<', '>', '=']);
        if let Some(currency) = inside.strip_prefix('$') {
            self.tokens.extend(currency.chars().take_while(|&it| it != '-').map(Token::Literal));
        } else if limit.len() < inside.len() {
            let comparison = inside[..inside.len() - limit.len()].to_owned();
            self.condition = limit.trim().parse().ok().map(|limit| (comparison, limit));
        } else if !inside.is_empty() && inside.chars().all(|it| "hmsHMS".contains(it)) {
            date_code.push(']');
        }
    }

    fn replace_digits_with_general(&mut self) {
        let is_digit = |token: &Token| matches!(token, Token::Digit { .. } | Token::Point);
        if let Some(first) = self.tokens.iter().position(is_digit)
            && let Some(last) = self.tokens.iter().rposition(is_digit)
        {
            self.tokens.splice(first..=last, [Token::General]);
            self.scaling_commas = 0;
        }
    }
}

/// Whether a fraction's denominator comes next. `00/00/0000` only spaces out a whole number.
fn is_denominator(code: &str) -> bool {
    code.trim_start().starts_with(|it| matches!(it, '#' | '?' | '1'..='9'))
}
