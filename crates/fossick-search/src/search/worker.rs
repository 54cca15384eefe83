//! What one thread keeps from file to file while it serves a search.

use std::io;

use fossick_text::FileSource;
use regex_automata::util::pool::PoolGuard;

use super::Searcher;
use super::block::LineScratch;
use super::race::Race;
use crate::limits::KEPT_BUFFER_BYTES;
use crate::pattern::Matchers;
use crate::select::{FileOpener, SelectedFile};
use crate::text::Text;

/// One thread's part in a search: its open directory, and its buffers.
pub(crate) struct SearchWorker<'a> {
    pub(super) searcher: &'a Searcher,
    pub(crate) opener: FileOpener<'a>,
    pub(super) scratch: PoolGuard<'a, Scratch, fn() -> Scratch>,
}

/// The buffers and matchers that a thread reuses from file to file, and keeps between its turns in
/// one search.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) matchers: Matchers,
    pub(super) race: Race,
    pub(super) lines: LineScratch,
    /// The buffer into which the next file is read.
    pub(super) buffer: Vec<u8>,
}

impl<'a> SearchWorker<'a> {
    pub(crate) fn new(searcher: &'a Searcher, opener: FileOpener<'a>) -> Self {
        Self { searcher, opener, scratch: searcher.scratches.get() }
    }

    /// Opens `file` as text, and reads its start into this thread's buffer.
    #[inline]
    pub(super) fn open_bytes(&mut self, file: &SelectedFile) -> io::Result<Text> {
        let source = self.opener.open_source(file)?;
        let (buffer, decoding) =
            (std::mem::take(&mut self.scratch.buffer), self.searcher.decoding());
        match source {
            FileSource::Disk(handle) => Text::open(handle, file.is_local(), decoding, buffer),
            FileSource::Memory(bytes) => Text::from_bytes(bytes, decoding, buffer),
        }
    }
}

impl Drop for SearchWorker<'_> {
    /// Frees a buffer that has grown. A call keeps a scratch for each thread that has served it, so
    /// with many calls at once, such buffers would add up to hundreds of megabytes.
    fn drop(&mut self) {
        if self.scratch.buffer.len() > KEPT_BUFFER_BYTES {
            self.scratch.buffer = Vec::new();
        }
    }
}
