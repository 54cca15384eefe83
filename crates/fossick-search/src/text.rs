//! A file's text, decoded to UTF-8, in blocks of whole lines.
//!
//! Most files are one block and one read. Files are never mapped: one that is truncated during a
//! search would kill the host with SIGBUS.

use std::fs::File;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::cancel::Stop;
use crate::limits::{BINARY_PROBE_BYTES, SMALL_BUFFER_BYTES, TEXT_BYTES};
use crate::permits::Permit;
use crate::sys::read_at;

/// One read: small enough to be searched while it is still in the core's cache.
const CHUNK: usize = 64 << 10;
/// The kernel copies fastest to an address that starts a cache line.
const ALIGN: usize = 64;

pub(crate) struct Text {
    source: Source,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is the block, and `buffer[end..filled]` begins the next.
    start: usize,
    end: usize,
    filled: usize,
    at_end: bool,
    /// The length of a UTF-8 BOM, which is no part of the text.
    pub(crate) skipped: usize,
    permit: Option<Permit>,
}

enum Source {
    Plain(Bytes),
    Decoded(Box<DecodeReaderBytes<Bytes, Vec<u8>>>),
    /// What has arrived is searched without waiting for a whole chunk.
    Stream(Box<dyn Read + Send>),
}

struct Bytes {
    file: File,
    offset: u64,
    reads_fully: bool,
    at_end: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advance {
    Block,
    Finished,
    /// Call [`Text::enlarge`], and advance again.
    NeedsRoom,
}

impl Read for Bytes {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at_end {
            return Ok(0);
        }
        let count = read_at(&self.file, buffer, self.offset)?;
        self.offset += count as u64;
        // This saves a read of every file. An I/O error also cuts a read short, but at a sector.
        self.at_end = self.reads_fully && count < buffer.len() && !self.offset.is_multiple_of(512);
        Ok(count)
    }
}

impl Text {
    /// Reads the start of `file`. A BOM overrides `encoding`.
    #[inline]
    pub(crate) fn open(
        file: File,
        reads_fully: bool,
        encoding: Option<&'static Encoding>,
        buffer: Vec<u8>,
    ) -> io::Result<Self> {
        let source = Source::Plain(Bytes { file, offset: 0, reads_fully, at_end: false });
        let mut text = Self::begin(source, buffer)?;
        let bom = Encoding::for_bom(&text.buffer[text.start..text.filled]);
        match (bom.map(|(it, _)| it).or(encoding).filter(|it| *it != UTF_8), text.source) {
            (Some(encoding), Source::Plain(bytes)) => {
                let bytes = Bytes { offset: 0, at_end: false, ..bytes };
                let mut decoder = DecodeReaderBytesBuilder::new();
                let decoder = decoder.encoding(Some(encoding)).build(bytes);
                Self::begin(Source::Decoded(Box::new(decoder)), text.buffer)
            }
            (_, source) => {
                text.skipped = bom.map_or(0, |(_, len)| len);
                let start = text.start + text.skipped;
                Ok(Self { source, start, end: start, ..text })
            }
        }
    }

    pub(crate) fn from_reader(
        reader: Box<dyn Read + Send>,
        encoding: Option<&'static Encoding>,
        buffer: Vec<u8>,
    ) -> io::Result<Self> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        Self::begin(Source::Stream(Box::new(decoder.build(reader))), buffer)
    }

    #[inline]
    fn begin(source: Source, mut buffer: Vec<u8>) -> io::Result<Self> {
        if buffer.is_empty() {
            buffer = vec![0; CHUNK + 4096];
        }
        let start = buffer.as_ptr().addr().wrapping_neg() % ALIGN;
        let (end, filled) = (start, start);
        let mut text =
            Self { source, buffer, start, end, filled, at_end: false, skipped: 0, permit: None };
        text.fill()?;
        Ok(text)
    }

    /// Ask before the first [`advance`](Self::advance).
    #[inline]
    pub(crate) fn is_binary(&self) -> bool {
        let head = &self.buffer[self.start..self.filled.min(self.start + BINARY_PROBE_BYTES)];
        memchr::memchr(0, head).is_some()
    }

    /// Moves to the next block, or with `whole`, to all the rest as one block.
    #[inline]
    pub(crate) fn advance(&mut self, whole: bool, stop: &Stop) -> io::Result<Advance> {
        let is_fresh = self.start == self.end;
        self.start = self.end;
        // What followed the last block has no line end in it.
        let mut searched = if is_fresh { 0 } else { self.filled - self.start };
        loop {
            let held = &self.buffer[self.start..self.filled];
            let line_end = || memchr::memrchr(b'\n', &held[searched..]).map(|at| searched + at + 1);
            if let Some(len) = if self.at_end {
                Some(held.len())
            } else if whole {
                None
            } else {
                line_end()
            } {
                self.end = self.start + len;
                return Ok(if len == 0 { Advance::Finished } else { Advance::Block });
            } else if held.len() > TEXT_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            } else if held.len() > SMALL_BUFFER_BYTES - 2 * CHUNK && self.permit.is_none() {
                return Ok(Advance::NeedsRoom);
            } else if stop.is_set() {
                return Err(io::ErrorKind::TimedOut.into());
            }
            searched = held.len();
            if self.start >= ALIGN {
                let start = (self.buffer.as_ptr().addr() + searched).wrapping_neg() % ALIGN;
                self.buffer.copy_within(self.start..self.filled, start);
                (self.start, self.end, self.filled) = (start, start, start + searched);
            }
            self.fill()?;
        }
    }

    #[inline]
    pub(crate) fn block(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..self.end]
    }

    #[inline]
    pub(crate) fn is_last_block(&self) -> bool {
        self.at_end && self.end == self.filled
    }

    /// Moves to a buffer that can hold the longest text. Only what is used takes memory, and so
    /// large an allocation goes straight back to the system when it is freed.
    pub(crate) fn enlarge(&mut self, permit: Permit) {
        let mut large = Vec::with_capacity(TEXT_BYTES + 2 * CHUNK);
        large.extend_from_slice(&self.buffer[..self.filled]);
        (self.buffer, self.permit) = (large, Some(permit));
    }

    /// Between blocks, gives up a large buffer: a pause may be long, and others wait for it.
    pub(crate) fn shrink(&mut self) {
        if self.permit.take().is_some() {
            self.buffer = self.buffer[self.end..self.filled].to_vec();
            (self.start, self.end, self.filled) = (0, 0, self.buffer.len());
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.buffer.len()
    }

    /// Closes the file, and gives back the buffer if it is small enough to keep.
    #[inline]
    pub(crate) fn into_buffer(self) -> Vec<u8> {
        if self.permit.is_none() { self.buffer } else { Vec::new() }
    }

    /// Reads one whole chunk, so that blocks never depend on how the system cuts its reads.
    #[inline]
    fn fill(&mut self) -> io::Result<()> {
        let goal = self.filled + CHUNK;
        if self.buffer.len() < goal {
            self.buffer.resize(goal, 0);
        }
        while self.filled < goal && !self.at_end {
            let room = &mut self.buffer[self.filled..goal];
            let count = match &mut self.source {
                Source::Plain(bytes) => bytes.read(room)?,
                Source::Decoded(decoder) => decoder.read(room)?,
                Source::Stream(reader) => match reader.read(room) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    count => count?,
                },
            };
            self.filled += count;
            self.at_end = count == 0;
            if matches!(self.source, Source::Stream(_)) {
                break;
            }
        }
        Ok(())
    }
}
