//! Cell addresses such as `AB12`.

use std::fmt;

/// Both count from 1. Addresses sort as cells are stored, row by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub(super) row: u32,
    pub(super) column: u32,
}

impl Address {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (letters, row) = text.split_at(text.find(|it: char| !it.is_ascii_alphabetic())?);
        if !(1..=3).contains(&letters.len()) {
            return None;
        }
        let value = |letter: u8| u32::from(letter.to_ascii_uppercase() - b'A') + 1;
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + value(letter));
        Some(Self { row: row.parse().ok()?, column })
    }

    /// The corners of `A1:B2`, or of a single cell.
    pub(super) fn parse_range(text: &str) -> Option<(Self, Self)> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        Some((Self::parse(first)?, Self::parse(last)?))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", column_name(self.column), self.row)
    }
}

pub(super) fn column_name(mut column: u32) -> String {
    let mut name = String::new();
    while column > 0 {
        name.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
        column = (column - 1) / 26;
    }
    name
}
