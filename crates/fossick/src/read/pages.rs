//! Selections of PDF pages, slides or sheets.

use std::fmt;
use std::ops::RangeInclusive;

use fossick_read::{Error, ErrorKind, SectionKind};

/// A longer PDF is rendered only by its `pages`, so that one call cannot flood a context.
const MAX_RENDERED_UNASKED: usize = 10;
/// A model's request holds only so many images.
const MAX_RENDERED: usize = 20;

/// Numbers in ascending order. They display as `3` or `1,4-6`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Pages(Vec<RangeInclusive<usize>>);

impl Pages {
    /// From numbers in ascending order.
    pub(super) fn of(numbers: &[usize]) -> Self {
        let runs = numbers.chunk_by(|page, next| page + 1 == *next);
        Self(runs.map(|run| run[0]..=run[run.len() - 1]).collect())
    }
}

/// The numbers that `written` selects, once each and in order, in a document of `total` sections.
///
/// It is such as `3`, `1-5`, `10-` or `1,4-6`. A range may run past the last section, but not start
/// there. An item that is no such range may be one of `sheet_names`, so `2024` finds a sheet of
/// that name.
pub(super) fn resolve(
    written: &str,
    kind: SectionKind,
    total: usize,
    sheet_names: &[String],
) -> Result<Vec<usize>, Error> {
    let range_of = |item: &str| match parse_range(item) {
        Some(range) if *range.start() <= total => Ok(range),
        range => match sheet_named(item, sheet_names) {
            Some(number) => Ok(number..=number),
            None => Err(explain(item, range, kind, total)),
        },
    };
    // A name may have commas in it.
    let ranges: Vec<_> = match range_of(written) {
        Ok(range) => vec![range],
        Err(_) => written.split(',').map(range_of).collect::<Result<_, _>>()?,
    };
    Ok((1..=total).filter(|page| ranges.iter().any(|range| range.contains(page))).collect())
}

/// Fails unless `written` is all numbers, as it must be for any file but a workbook.
pub(super) fn check_numbers(written: &str) -> Result<(), Error> {
    if written.split(',').all(|item| parse_range(item).is_some()) {
        return Ok(());
    }
    Err(explain(written, None, SectionKind::Page, 0))
}

/// A spreadsheet allows no two names that differ only in case.
fn sheet_named(name: &str, sheet_names: &[String]) -> Option<usize> {
    let name = name.trim().to_lowercase();
    Some(1 + sheet_names.iter().position(|other| other.trim().to_lowercase() == name)?)
}

fn explain(
    item: &str,
    range: Option<RangeInclusive<usize>>,
    kind: SectionKind,
    total: usize,
) -> Error {
    ErrorKind::InvalidArgument.because(match range {
        Some(range) => {
            format!("there is no {} {}: the last is {total}", kind.as_str(), range.start())
        }
        None if kind == SectionKind::Sheet => format!(
            "no sheet is named `{item}`, and outline=true lists them; numbers count from 1 and are \
             written as 3, 1-5, 10- or 1,4-6"
        ),
        None => format!("pages count from 1 and are written as 3, 1-5, 10- or 1,4-6, not `{item}`"),
    })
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
