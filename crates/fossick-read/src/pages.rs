//! Selections of PDF pages or slides.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, ErrorKind};

/// Pages or slides, parsed from `3`, `1-5`, `10-` or `1,4-6`.
///
/// They are read in the document's order, once each. A range may run past the last page, but not
/// start there.
///
/// ```
/// assert!("1, 4-6".parse::<fossick_read::Pages>().is_ok());
/// assert!("6-4".parse::<fossick_read::Pages>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pages(Vec<RangeInclusive<usize>>);

impl FromStr for Pages {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.split(',').map(parse_range).collect::<Option<_>>().map(Self).ok_or_else(|| {
            ErrorKind::InvalidArgument.because(format_args!(
                "pages count from 1 and are written as 3, 1-5, 10- or 1,4-6, not `{text}`"
            ))
        })
    }
}

impl fmt::Display for Pages {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.iter().map(|range| match (range.start(), range.end()) {
            (first, &usize::MAX) => format!("{first}-"),
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        });
        formatter.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}

#[cfg(feature = "pdf")]
impl Pages {
    /// From numbers in ascending order.
    pub(crate) fn of(numbers: &[usize]) -> Self {
        let runs = numbers.chunk_by(|page, next| page + 1 == *next);
        Self(runs.map(|run| run[0]..=run[run.len() - 1]).collect())
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = first.trim().parse().ok()?;
    let last = if last.trim().is_empty() { usize::MAX } else { last.trim().parse().ok()? };
    (1 <= first && first <= last).then_some(first..=last)
}

#[cfg(any(feature = "pdf", feature = "office"))]
impl Pages {
    /// The most in one answer: a model's request holds only so many images.
    const MAX_SELECTED: usize = 20;

    /// The selected numbers, from 1, in a document of `total` pages.
    pub(crate) fn resolve(&self, total: usize) -> Result<Vec<usize>, Error> {
        if let Some(range) = self.0.iter().find(|range| *range.start() > total) {
            return Err(ErrorKind::InvalidArgument
                .because(format_args!("there is no page {}: the last is {total}", range.start())));
        }
        let selected: Vec<usize> =
            (1..=total).filter(|page| self.0.iter().any(|range| range.contains(page))).collect();
        if selected.len() > Self::MAX_SELECTED {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "pages selects {} of {total}, and at most {} are read at once, such as {}-{}",
                selected.len(),
                Self::MAX_SELECTED,
                selected[0],
                selected[0] + Self::MAX_SELECTED - 1
            )));
        }
        Ok(selected)
    }
}
