//! Turning CRLF into LF, so that no pattern can tell a CRLF file from its LF twin.

use std::ops::Range;

/// Which line ends of a block had their CR removed, as a bit for each byte of the shortened block.
#[derive(Default)]
pub(super) struct RemovedCrs(Vec<u64>);

impl RemovedCrs {
    /// Removes the CRs from the line ends of `block`, and returns its new length.
    pub(super) fn strip(&mut self, block: &mut [u8]) -> usize {
        self.0.clear();
        let (mut from, mut copied, mut removed) = (0, 0, 0);
        while let Some(at) = memchr::memchr(b'\r', &block[from..]).map(|at| from + at) {
            from = at + 1;
            if block.get(from) == Some(&b'\n') {
                self.0.resize(block.len().div_ceil(64), 0);
                block.copy_within(copied..at, copied - removed);
                self.0[(at - removed) / 64] |= 1 << ((at - removed) % 64);
                (copied, removed) = (from, removed + 1);
            }
        }
        if removed > 0 {
            block.copy_within(copied.., copied - removed);
        }
        block.len() - removed
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many CRs were removed from the line ends in `range`.
    #[inline]
    pub(super) fn count(&self, range: Range<usize>) -> usize {
        if self.0.is_empty() {
            return 0;
        }
        let below = |at: usize| {
            self.0.get(at / 64).map_or(0, |it| (it & ((1 << (at % 64)) - 1)).count_ones())
        };
        let whole: u32 =
            self.0[range.start / 64..range.end / 64].iter().map(|it| it.count_ones()).sum();
        (whole + below(range.end) - below(range.start)) as usize
    }
}
