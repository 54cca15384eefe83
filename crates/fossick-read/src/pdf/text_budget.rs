//! Ending an answer of PDF text at the cap on tokens: between pages, unless one page is over it.

use crate::tokens::{MAX_QUARTER_TOKENS, quarter_tokens};
use crate::{Error, ErrorKind};

pub(super) enum Fit<'t> {
    Whole(&'t str),
    /// What fits of the first page, and the column at which the rest starts.
    Cut(&'t str, u64),
    /// The page belongs in the next answer.
    Later,
}

pub(super) struct TextBudget {
    /// Where the first page starts; `None` once it has been taken.
    column: Option<u64>,
    left: usize,
}

impl TextBudget {
    pub(super) fn new(column: u64) -> Self {
        Self { column: Some(column), left: MAX_QUARTER_TOKENS }
    }

    pub(super) fn fit<'t>(&mut self, page: &'t str) -> Result<Fit<'t>, Error> {
        let Some(column) = self.column.take() else {
            return Ok(if self.spend(page).is_some() { Fit::Later } else { Fit::Whole(page) });
        };
        let skipped = usize::try_from(column - 1).unwrap_or(usize::MAX);
        let rest = match page.char_indices().nth(skipped) {
            Some((start, _)) => &page[start..],
            None if column == 1 => page,
            None => {
                return Err(ErrorKind::InvalidArgument.because(format_args!(
                    "column {column} is past the end of the page, which has {} characters",
                    page.chars().count()
                )));
            }
        };
        let Some(end) = self.spend(rest) else { return Ok(Fit::Whole(rest)) };
        let shown = &rest[..rest[..end].rfind('\n').map_or(end, |line_end| line_end + 1)];
        Ok(Fit::Cut(shown, column + shown.chars().count() as u64))
    }

    /// Gives the byte at which the budget ran out, if it did.
    fn spend(&mut self, text: &str) -> Option<usize> {
        for (byte, character) in text.char_indices() {
            let Some(left) = self.left.checked_sub(quarter_tokens(character)) else {
                return Some(byte);
            };
            self.left = left;
        }
        None
    }
}
