//! Selections of PDF pages, slides or sheets.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use fossick_read::{Error, ErrorKind, SectionKind};

/// A longer PDF is rendered only by its `pages`, so that one call cannot flood a context.
const MAX_RENDERED_UNASKED: usize = 10;
/// A model's request holds only so many images.
const MAX_RENDERED: usize = 20;

/// Parsed from `3`, `1-5`, `10-` or `1,4-6`. A range may run past the last page, but not start there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pages(Vec<RangeInclusive<usize>>);

impl Pages {
    /// From numbers in ascending order.
    pub(super) fn of(numbers: &[usize]) -> Self {
        let runs = numbers.chunk_by(|page, next| page + 1 == *next);
        Self(runs.map(|run| run[0]..=run[run.len() - 1]).collect())
    }

    /// The selected numbers, once each and in order, in a document of `total` sections.
    pub(super) fn resolve(&self, kind: SectionKind, total: usize) -> Result<Vec<usize>, Error> {
        if let Some(range) = self.0.iter().find(|range| *range.start() > total) {
            return Err(ErrorKind::InvalidArgument.because(format_args!(
                "there is no {} {}: the last is {total}",
                kind.as_str(),
                range.start()
            )));
        }
        Ok((1..=total).filter(|page| self.0.iter().any(|range| range.contains(page))).collect())
    }
}

/// Refuses to render too many pages. `were_named` says whether the request gave `pages`.
pub(super) fn check_rendered(pages: &[usize], were_named: bool, total: usize) -> Result<(), Error> {
    let problem = if !were_named && total > MAX_RENDERED_UNASKED {
        format!(
            "the PDF has {total} pages, and one of over {MAX_RENDERED_UNASKED} needs `pages`, such \
             as 1-{MAX_RENDERED_UNASKED}, or format=\"text\""
        )
    } else if pages.len() > MAX_RENDERED {
        format!(
            "pages selects {} of {total}, and at most {MAX_RENDERED} are rendered at once, such as {}",
            pages.len(),
            Pages::of(&pages[..MAX_RENDERED])
        )
    } else {
        return Ok(());
    };
    Err(ErrorKind::InvalidArgument.because(problem))
}

impl FromStr for Pages {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split(',').map(parse_range).collect() {
            Some(ranges) => Ok(Self(ranges)),
            None => Err(ErrorKind::InvalidArgument.because(format_args!(
                "pages count from 1 and are written as 3, 1-5, 10- or 1,4-6, not `{text}`"
            ))),
        }
    }
}

impl fmt::Display for Pages {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.iter().map(|range| match (range.start(), range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        });
        formatter.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = first.trim().parse().ok()?;
    let last = if last.trim().is_empty() { usize::MAX } else { last.trim().parse().ok()? };
    if 1 <= first && first <= last { Some(first..=last) } else { None }
}
