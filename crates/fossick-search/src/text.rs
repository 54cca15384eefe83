//! A file's text, decoded to UTF-8, in blocks of whole lines.
//!
//! Most files are one block and one read.

use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use fossick_text::{Decoder, Encoding, FileReader, whole_lines_length};

use crate::exec::{Permit, Stop};
use crate::limits::{SMALL_BUFFER_BYTES, TEXT_BYTES};
use crate::request::{DocumentText, TextRules};
use crate::result::OnNul;

/// The bytes in one read: few enough to be searched while they are still in the processor's cache.
const CHUNK: usize = 64 << 10;
/// The length of a processor's cache line. The kernel copies fastest to an address that starts one.
const ALIGN: usize = 64;

/// A file, a stream or a document, read as UTF-8 in blocks of whole lines.
pub(crate) struct Text {
    input: ByteReader,
    /// The input is a stream, so what has arrived is searched without waiting for a full read.
    is_pipe: bool,
    buffer: Vec<u8>,
    /// The start of the current block, which is `buffer[start..end]`. `buffer[end..filled]` begins
    /// the next block.
    start: usize,
    end: usize,
    filled: usize,
    at_end: bool,
    /// The length of the file's UTF-8 BOM, which is no part of the text, or 0.
    pub(crate) bom_length: usize,
    /// The file is in another encoding, which the text is decoded from.
    pub(crate) is_decoded: bool,
    /// The permit for a large buffer, while the text has one.
    permit: Option<Permit>,
    /// The bytes in one read.
    chunk: usize,
    /// What a NUL in a later read does.
    on_nul: OnNul,
    /// The offset in the text of the next read, while NULs are looked for.
    offset: u64,
    /// The offset in the text of the first NUL that has been [looked for](Self::look_for_nul).
    pub(crate) first_nul: Option<u64>,
}

/// How a file's bytes become text.
#[derive(Clone, Copy)]
pub(crate) struct Decoding {
    /// The encoding of a file with no BOM.
    encoding: Encoding,
    /// How many of the first bytes may be a BOM.
    longest_bom: usize,
    /// A UTF-8 BOM is dropped, but `encoding` still applies, as in rg.
    overrides_utf8_bom: bool,
    chunk: usize,
}

impl Decoding {
    pub(crate) fn new(encoding: Encoding, rules: Option<&TextRules>) -> Self {
        let Some(rules) = rules else {
            return Self { encoding, longest_bom: 4, overrides_utf8_bom: false, chunk: CHUNK };
        };
        // rg does not know the BOMs of UTF-32, which are the only ones with four bytes.
        let longest_bom = if rules.keeps_bom { 0 } else { 3 };
        Self {
            encoding,
            longest_bom,
            overrides_utf8_bom: true,
            chunk: rules.read_bytes.clamp(CHUNK, 2 * CHUNK),
        }
    }
}

/// What a text's bytes are read from. A plain file is kept apart, because a box would cost an
/// allocation for each file.
enum ByteReader {
    Plain(FileReader<File>),
    Other(Box<dyn Read + Send>),
}

/// What [`Text::advance`] came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advance {
    Block,
    Finished,
    /// The next block does not fit in the buffer. Call [`Text::enlarge`], and advance again.
    NeedsRoom,
}

impl Read for ByteReader {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.read(buffer),
            Self::Other(reader) => reader.read(buffer),
        }
    }
}

impl Text {
    /// Opens `file` as text, and reads its start into `buffer`.
    #[inline]
    pub(crate) fn open(
        file: File,
        reads_fully: bool,
        decoding: Decoding,
        buffer: Vec<u8>,
    ) -> io::Result<Self> {
        let input = ByteReader::Plain(FileReader::new(file, 0).reads_fully(reads_fully));
        Self::begin(input, false, decoding.chunk, buffer)?.decoded(decoding)
    }

    pub(crate) fn from_bytes(
        bytes: Arc<[u8]>,
        decoding: Decoding,
        buffer: Vec<u8>,
    ) -> io::Result<Self> {
        let input = ByteReader::Other(Box::new(io::Cursor::new(bytes)));
        Self::begin(input, false, decoding.chunk, buffer)?.decoded(decoding)
    }

    pub(crate) fn from_pipe(reader: Box<dyn Read + Send>, decoding: Decoding) -> io::Result<Self> {
        let mut text = Self::begin(ByteReader::Other(reader), true, decoding.chunk, Vec::new())?;
        while text.head().len() < decoding.longest_bom
            && !text.head().contains(&b'\n')
            && !text.at_end
        {
            text.fill()?;
        }
        text.decoded(decoding)
    }

    pub(crate) fn from_document(document: Arc<DocumentText>, buffer: Vec<u8>) -> io::Result<Self> {
        Self::begin(ByteReader::Other(Box::new(document.reader())), false, CHUNK, buffer)
    }

    #[inline]
    fn begin(
        input: ByteReader,
        is_pipe: bool,
        chunk: usize,
        mut buffer: Vec<u8>,
    ) -> io::Result<Self> {
        if buffer.is_empty() {
            buffer = vec![0; chunk + 4096];
        }
        let start = buffer.as_ptr().addr().wrapping_neg() % ALIGN;
        let (end, filled) = (start, start);
        let mut text = Self {
            input,
            is_pipe,
            buffer,
            start,
            end,
            filled,
            at_end: false,
            bom_length: 0,
            is_decoded: false,
            permit: None,
            chunk,
            on_nul: OnNul::Search,
            offset: 0,
            first_nul: None,
        };
        text.fill()?;
        Ok(text)
    }

    /// Takes the BOM off what has been read, and decodes the text from then on unless it is UTF-8.
    #[inline]
    fn decoded(mut self, decoding: Decoding) -> io::Result<Self> {
        let start = &self.head()[..self.head().len().min(decoding.longest_bom)];
        let (mut encoding, bom_length) = Encoding::select(start, decoding.encoding);
        if encoding == Encoding::UTF_8 && decoding.overrides_utf8_bom {
            encoding = decoding.encoding;
        }
        if encoding == Encoding::UTF_8 {
            self.bom_length = bom_length;
            self.start += bom_length;
            self.end = self.start;
            return Ok(self);
        }
        let bytes = io::Cursor::new(self.head()[bom_length..].to_vec()).chain(self.input);
        let input = ByteReader::Other(Box::new(Decoder::new(bytes, encoding)));
        let text = Self::begin(input, self.is_pipe, self.chunk, self.buffer)?;
        Ok(Self { is_decoded: true, ..text })
    }

    /// Applies `on_nul` to what has been read, and with `goes_on` to each later read too. It must
    /// come before the first [`advance`](Self::advance).
    #[inline]
    pub(crate) fn look_for_nul(&mut self, on_nul: OnNul, goes_on: bool) {
        self.on_nul = on_nul;
        self.apply_nul_rule(self.start);
        if !goes_on || on_nul == OnNul::Report {
            self.on_nul = OnNul::Search;
        }
    }

    /// Looks for a NUL in the latest read, which is `buffer[from..filled]`.
    #[inline]
    fn apply_nul_rule(&mut self, from: usize) {
        if self.on_nul == OnNul::Search {
            return;
        }
        let (read, offset) = (&mut self.buffer[from..self.filled], self.offset);
        self.offset += read.len() as u64;
        let Some(at) = memchr::memchr(0, read) else { return };
        self.first_nul.get_or_insert(offset + at as u64);
        match self.on_nul {
            OnNul::Stop => (self.filled, self.at_end) = (self.start, true),
            OnNul::EndLine => {
                for byte in &mut read[at..] {
                    *byte = if *byte == 0 { b'\n' } else { *byte };
                }
            }
            OnNul::Search | OnNul::Report => {}
        }
    }

    /// The first bytes of the text. It is valid only before the first [`advance`](Self::advance).
    #[inline]
    pub(crate) fn head(&self) -> &[u8] {
        &self.buffer[self.start..self.filled]
    }

    /// Moves to the next block of lines, or with `whole`, to all the rest of the text as one block.
    #[inline]
    pub(crate) fn advance(&mut self, whole: bool, stop: &Stop) -> io::Result<Advance> {
        let is_fresh = self.start == self.end;
        self.start = self.end;
        // What followed the last block has no line end in it.
        let mut searched = if is_fresh { 0 } else { self.filled - self.start };
        loop {
            let held = &self.buffer[self.start..self.filled];
            let block_len = if self.at_end {
                Some(held.len())
            } else if whole {
                None
            } else {
                whole_lines_length(&held[searched..]).map(|len| searched + len)
            };
            if let Some(len) = block_len {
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

    /// Moves the text to a buffer that can hold the longest one allowed. Only what is used takes
    /// memory, and so large an allocation goes straight back to the system when it is freed.
    pub(crate) fn enlarge(&mut self, permit: Permit) {
        let mut large = Vec::with_capacity(TEXT_BYTES + 2 * CHUNK);
        large.extend_from_slice(&self.buffer[..self.filled]);
        (self.buffer, self.permit) = (large, Some(permit));
    }

    /// Gives up the large buffer, if the text has one, since others may wait for it during a long
    /// pause. The current block is lost.
    pub(crate) fn give_up_large_buffer(&mut self) {
        if self.permit.take().is_some() {
            self.buffer = self.buffer[self.end..self.filled].to_vec();
            (self.start, self.end, self.filled) = (0, 0, self.buffer.len());
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.buffer.len()
    }

    /// Gives back the buffer if it is small enough to keep. The text must not be used afterwards.
    #[inline]
    pub(crate) fn take_buffer(&mut self) -> Vec<u8> {
        if self.permit.is_none() { std::mem::take(&mut self.buffer) } else { Vec::new() }
    }

    /// Reads one whole chunk, so that blocks never depend on how the system cuts its reads.
    #[inline]
    fn fill(&mut self) -> io::Result<()> {
        let (from, goal) = (self.filled, self.filled + self.chunk);
        if self.buffer.len() < goal {
            self.buffer.resize(goal, 0);
        }
        while self.filled < goal && !self.at_end {
            let room = &mut self.buffer[self.filled..goal];
            let count = match self.input.read(room) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                count => count?,
            };
            self.filled += count;
            self.at_end = count == 0;
            if self.is_pipe {
                break;
            }
        }
        self.apply_nul_rule(from);
        Ok(())
    }
}
