//! The last lines of a text whose length is not known until it has been read.

use std::collections::VecDeque;
use std::ops::Range;

use fossick_read::{Error, ErrorKind};
use fossick_text::count_line_ends;

use crate::read::page::{Page, Part};

/// The most text that is held while the end is awaited: hundreds of times what one answer shows.
const MAX_BYTES: usize = 16 << 20;

/// Keeps the last `wanted` lines of those that it is given.
pub(super) struct Tail {
    wanted: u64,
    /// The numbers of all the lines so far. There are gaps where `pages` leaves sections out.
    lines: Vec<Range<u64>>,
    /// The kept parts, oldest first, each with the number of the first line after it.
    parts: VecDeque<(Part<'static>, u64)>,
    /// The memory that `parts` holds.
    bytes: usize,
    /// The start of the section that the oldest kept part is in.
    section: Option<Part<'static>>,
    /// The first line of which nothing has been dropped.
    first_whole_line: u64,
}

impl Tail {
    pub(super) fn new(wanted: u64) -> Self {
        let parts = VecDeque::new();
        Self { wanted, lines: Vec::new(), parts, bytes: 0, section: None, first_whole_line: 1 }
    }

    /// Keeps `part`, and drops the older parts that are now too far from the end.
    pub(super) fn push(&mut self, part: Part<'_>) {
        if let Part::Lines { first, text } = &part {
            let end = first + count_line_ends(text.as_bytes()) + u64::from(!text.ends_with('\n'));
            match self.lines.last_mut() {
                Some(last) if last.end >= *first => last.end = end,
                _ => self.lines.push(*first..end),
            }
        }
        self.bytes += part.bytes();
        self.parts.push_back((part.into_owned(), self.lines.last().map_or(1, |last| last.end)));

        let first_line = self.first_line();
        while let Some((part, end)) =
            self.parts.pop_front_if(|(_, end)| *end <= first_line || self.bytes > MAX_BYTES)
        {
            self.bytes -= part.bytes();
            self.first_whole_line = end;
            if matches!(part, Part::SectionStart(_)) {
                self.section = Some(part);
            }
        }
    }

    /// Gives `page` the wanted lines, once the text has ended.
    pub(super) fn give_to(&mut self, page: &mut Page<'_>) -> Result<(), Error> {
        let first_line = self.first_line();
        if first_line < self.first_whole_line {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "in this kind of file, an offset counts back through at most {} MiB of text; use \
                 offset={first_line}",
                MAX_BYTES >> 20
            )));
        }
        for part in self.section.take().into_iter().chain(self.parts.drain(..).map(|it| it.0)) {
            page.add(part.starting_at(first_line))?;
        }
        Ok(())
    }

    /// The first of the last `wanted` lines so far, or of all if there are fewer.
    fn first_line(&self) -> u64 {
        let mut back = self.wanted;
        for range in self.lines.iter().rev() {
            if back <= range.end - range.start {
                return range.end - back;
            }
            back -= range.end - range.start;
        }
        self.lines.first().map_or(1, |range| range.start)
    }
}
