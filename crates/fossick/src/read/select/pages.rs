//! Selections of PDF pages, slides or sheets.

use std::fmt;
use std::ops::RangeInclusive;

use fossick_read::{Error, ErrorKind, SectionKind};

/// The numbers of some pages, slides or sheets, as ascending ranges. They display as `3` or `1,4-6`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::read) struct Pages(Vec<RangeInclusive<usize>>);

impl Pages {
    /// The sections that `written` selects in a document of `total`, or with `None` all of them.
    ///
    /// It is such as `3`, `1-5`, `10-` or `1,4-6`. A range may run past the last section, but not start
    /// there. An item that is no such range may be one of `sheet_names`, so `2024` finds a sheet of
    /// that name.
    pub(super) fn resolve(
        written: Option<&str>,
        kind: SectionKind,
        total: usize,
        sheet_names: &[String],
    ) -> Result<Self, Error> {
        let Some(written) = written else { return Ok((1..=total).collect()) };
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

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().cloned().flatten()
    }

    pub(super) fn len(&self) -> usize {
        self.iter().count()
    }

    /// The highest number, or 0 for a document with no sections.
    pub(super) fn last(&self) -> usize {
        self.0.last().map_or(0, |range| *range.end())
    }

    pub(super) fn contains(&self, number: usize) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }

    /// The numbers from `first` on.
    pub(super) fn starting_at(&self, first: usize) -> Self {
        let later = self.0.iter().filter(|range| *range.end() >= first);
        Self(later.map(|range| first.max(*range.start())..=*range.end()).collect())
    }
}

impl FromIterator<usize> for Pages {
    /// Joins ascending numbers into ranges.
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let numbers = Vec::from_iter(numbers);
        let runs = numbers.chunk_by(|page, next| page + 1 == *next);
        Self(runs.map(|run| run[0]..=run[run.len() - 1]).collect())
    }
}

/// Fails unless `written` is all numbers, as it must be for any file but a workbook.
pub(super) fn check_numbers(written: &str) -> Result<(), Error> {
    if written.split(',').all(|item| parse_range(item).is_some()) {
        return Ok(());
    }
    Err(explain(written, None, SectionKind::Page, 0))
}

/// The number of the sheet with this name, in any case: no two sheets' names differ only in that.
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
