//! Finding a line of a UTF-8 file, where a `\n` byte is always a line end, in one pass of counting.

use std::fs::File;
use std::ops::Range;
use std::thread;

use fossick_text::{count_line_ends, read_at};

use crate::{Error, Host};

/// Few system calls, yet still in the processor's cache when its line ends are counted.
const BLOCK_BYTES: usize = 256 << 10;
/// On some processors the kernel copies several times faster to the start of a cache line.
const ALIGN: usize = 64;
/// Less is counted faster than a thread starts.
const MIN_SHARE_BYTES: u64 = 4 << 20;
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
        file: &File,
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
            let length = read_at(file, &mut block[start..][..length], bytes.start)?;
            let read = &block[start..][..length];
            let Some(&last) = read.last() else { break };
            count.marks.push(Mark { byte: bytes.start, line: count.line_ends + 1 });
            count.line_ends += count_line_ends(read);
            count.ends_mid_line = last != b'\n';
            bytes.start += read.len() as u64;
        }
        Ok(count)
    }

    /// Counts from `start` to the end, each thread taking a share.
    pub(crate) fn all(
        file: &File,
        start: u64,
        threads: usize,
        host: &dyn Host,
    ) -> Result<Self, Error> {
        let length = file.metadata()?.len();
        let shares = (length / MIN_SHARE_BYTES).clamp(1, threads.clamp(1, MAX_THREADS) as u64);
        // The last share is open, as a file can be longer than it says.
        let edge = |index| match index {
            0 => start,
            _ if index == shares => u64::MAX,
            _ => (length / shares * index).next_multiple_of(BLOCK_BYTES as u64),
        };
        let share = |index| Self::until(file, edge(index)..edge(index + 1), u64::MAX, host);
        thread::scope(|scope| {
            let spawn = |index| thread::Builder::new().spawn_scoped(scope, move || share(index));
            let others: Vec<_> = (1..shares).map(spawn).collect();
            let mut count = share(0)?;
            for (other, index) in others.into_iter().zip(1..) {
                // A share that got no thread is counted here.
                let counted = other.ok().and_then(|thread| thread.join().ok());
                count.append(counted.unwrap_or_else(|| share(index))?);
            }
            Ok(count)
        })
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
