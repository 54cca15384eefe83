//! Finding a line of a UTF-8 file, where a `\n` byte is always a line end, in one pass of counting.

use std::ops::Range;

use fossick_text::{FileSource, count_line_ends};

use crate::parallel::{self, Pieces};
use crate::{Error, Host};

/// Few system calls, yet still in the processor's cache when its line ends are counted.
const BLOCK_BYTES: usize = 256 << 10;
/// On some processors the kernel copies several times faster to the start of a cache line.
const ALIGN: usize = 64;
/// A smaller piece is counted in less time than it takes to start a thread.
const MIN_PIECE_BYTES: u64 = 4 << 20;
/// Memory is no faster for more readers, and each holds a block.
const MAX_THREADS: usize = 8;

/// A byte of the file, and the line that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) byte: u64,
    pub(crate) line: u64,
}

/// The line ends in a stretch of a file. Its lines are numbered from 1.
#[derive(Default)]
pub(crate) struct Count {
    /// The start of each block.
    marks: Vec<Mark>,
    line_ends: u64,
    ends_mid_line: bool,
}

impl Count {
    /// Counts within `bytes`, and no further than the block in which `last_line` starts.
    pub(crate) fn until(
        file: &FileSource,
        mut bytes: Range<u64>,
        last_line: u64,
        host: &dyn Host,
    ) -> Result<Self, Error> {
        let (mut count, mut block) = (Self::default(), Vec::new());
        while count.line_ends + 1 < last_line && !bytes.is_empty() {
            host.check_stop()?;
            let length = (bytes.end - bytes.start).min(BLOCK_BYTES as u64) as usize;
            block.resize(length + ALIGN, 0);
            let start = block.as_ptr().addr().wrapping_neg() % ALIGN;
            let length = file.read_at(&mut block[start..][..length], bytes.start)?;
            let read = &block[start..][..length];
            let Some(&last) = read.last() else { break };
            count.marks.push(Mark { byte: bytes.start, line: count.line_ends + 1 });
            count.line_ends += count_line_ends(read);
            count.ends_mid_line = last != b'\n';
            bytes.start += read.len() as u64;
        }
        Ok(count)
    }

    /// Counts from `start` to the end, in one piece for each thread.
    pub(crate) fn all(
        file: &FileSource,
        start: u64,
        threads: usize,
        host: &dyn Host,
    ) -> Result<Self, Error> {
        let length = file.size()?;
        let pieces = ((length / MIN_PIECE_BYTES) as usize).min(threads).min(MAX_THREADS);
        // Helpers may outlive this call, so they need a descriptor of their own.
        let helpers_file = if pieces > 1 { file.try_clone().ok() } else { None };
        let Some(helpers_file) = helpers_file else {
            return Self::until(file, start..u64::MAX, u64::MAX, host);
        };
        let start_of = move |index: usize| {
            if index == 0 {
                start
            } else if index == pieces {
                // A file can be longer than its metadata says.
                u64::MAX
            } else {
                (length / pieces as u64 * index as u64).next_multiple_of(BLOCK_BYTES as u64)
            }
        };
        let count_piece = move |file: &FileSource, index: usize, host: &dyn Host| {
            Self::until(file, start_of(index)..start_of(index + 1), u64::MAX, host)
        };
        let compute = |index| count_piece(file, index, host);
        let help = move |host: &dyn Host, pieces: &Pieces<_>| {
            pieces.compute_with(|index| count_piece(&helpers_file, index, host));
        };
        let mut total = Self::default();
        parallel::in_order(host, pieces, pieces, compute, help, |_, count| {
            total.append(count?);
            Ok::<_, Error>(())
        })?;
        Ok(total)
    }

    pub(crate) fn lines(&self) -> u64 {
        if self.ends_mid_line { self.line_ends + 1 } else { self.line_ends }
    }

    /// The last mark before `line`. One in the line itself may be past its start.
    pub(crate) fn mark_before(&self, line: u64) -> Option<Mark> {
        self.marks.iter().rfind(|mark| mark.line < line).copied()
    }

    fn append(&mut self, next: Self) {
        if !next.marks.is_empty() {
            let shift = |mark: &Mark| Mark { line: mark.line + self.line_ends, ..*mark };
            self.marks.extend(next.marks.iter().map(shift));
            self.line_ends += next.line_ends;
            self.ends_mid_line = next.ends_mid_line;
        }
    }
}
