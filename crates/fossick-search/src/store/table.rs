//! A table: blocks of bytes, each found by a key, in a file or in memory.
//!
//! ```text
//! blocks | an entry for each block, by key | header | footer
//! ```
//!
//! The footer has a checksum of the entries and the header, and each entry has one of its block.
//! So a reader checks all that it uses, and reads only what it needs. A file is read by position,
//! because a mapped one that is truncated would kill the host.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;

use fossick_text::FileReader;
use twox_hash::XxHash3_64;

/// The version of the stored index's format. Raise it when the layout of any table changes, or what
/// the index takes for a file's text. An earlier version's manifest must still give the paths that
/// were denied.
const VERSION: u32 = 2;
const MAGIC: [u8; 4] = *b"fsk\0";
/// The size of a table's footer: the number of entries, the header's length, the checksum, the
/// version and the magic.
const FOOTER_BYTES: usize = 24;
/// The size of the entry that locates one block of a table: a key, an offset, a length and a
/// checksum.
const ENTRY_BYTES: usize = 24;
/// The most bytes that one read of a table may take. No real index comes near, and a damaged length
/// cannot make a reader allocate more.
const MAX_READ_BYTES: u64 = 256 << 20;

/// A table's identity: the checksum in its footer, which depends on all its contents.
pub(crate) type TableId = u64;

#[derive(Debug)]
pub(crate) struct Table {
    storage: Storage,
    entries: Vec<Entry>,
    header: Range<u64>,
    id: TableId,
    version: u64,
}

/// Where a table's bytes are.
#[derive(Debug)]
enum Storage {
    Memory(Box<[u8]>),
    File(File),
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: u64,
    offset: u64,
    len: u32,
    checksum: u32,
}

pub(crate) struct TableWriter<W> {
    output: W,
    entries: Vec<Entry>,
    offset: u64,
}

fn of_another_version() -> io::Error {
    let message = "the index was written by another version of fossick";
    io::Error::new(io::ErrorKind::InvalidData, message)
}

pub(crate) fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "the index is damaged")
}

fn checksum(block: &[u8]) -> u32 {
    XxHash3_64::oneshot(block) as u32
}

/// The little-endian number in up to eight bytes.
fn number(bytes: &[u8]) -> u64 {
    let mut padded = [0; 8];
    padded[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(padded)
}

impl Entry {
    fn from_bytes(bytes: &[u8; ENTRY_BYTES]) -> Self {
        Self {
            key: number(&bytes[..8]),
            offset: number(&bytes[8..16]),
            len: number(&bytes[16..20]) as u32,
            checksum: number(&bytes[20..]) as u32,
        }
    }

    fn write(&self, output: &mut Vec<u8>) {
        output.extend(self.key.to_le_bytes());
        output.extend(self.offset.to_le_bytes());
        output.extend(self.len.to_le_bytes());
        output.extend(self.checksum.to_le_bytes());
    }
}

impl Storage {
    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Memory(bytes) => {
                let range = range.start as usize..range.end as usize;
                bytes.get(range).map(Cow::Borrowed).ok_or_else(damaged)
            }
            Self::File(_) if range.end - range.start > MAX_READ_BYTES => Err(damaged()),
            Self::File(file) => {
                let mut bytes = vec![0; (range.end - range.start) as usize];
                FileReader::new(file, range.start).read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }
}

impl Table {
    /// Opens the table in `file`, and also returns its header. Blocks are read as they are needed.
    pub(crate) fn from_file(file: File) -> io::Result<(Self, Vec<u8>)> {
        let len = file.metadata()?.len();
        Self::open(Storage::File(file), len)
    }

    /// Opens the table that `bytes` holds, and also returns its header.
    pub(crate) fn from_bytes(bytes: Vec<u8>) -> io::Result<(Self, Vec<u8>)> {
        let len = bytes.len() as u64;
        Self::open(Storage::Memory(bytes.into()), len)
    }

    fn open(storage: Storage, len: u64) -> io::Result<(Self, Vec<u8>)> {
        let header_end = len.checked_sub(FOOTER_BYTES as u64).ok_or_else(damaged)?;
        let footer = storage.read(header_end..len)?;
        if footer[20..] != MAGIC {
            return Err(damaged());
        }
        let version = number(&footer[16..20]);
        if version > u64::from(VERSION) {
            return Err(of_another_version());
        }
        let (entry_bytes, id) = (number(&footer[..4]) * ENTRY_BYTES as u64, number(&footer[8..16]));
        let header_start = header_end.checked_sub(number(&footer[4..8])).ok_or_else(damaged)?;
        let blocks_end = header_start.checked_sub(entry_bytes).ok_or_else(damaged)?;
        let tail = storage.read(blocks_end..header_end)?;
        if XxHash3_64::oneshot_with_seed(entry_bytes, &tail) != id {
            return Err(damaged());
        }
        let (entries, header) = tail.split_at(entry_bytes as usize);
        let entries: Vec<_> = entries.as_chunks().0.iter().map(Entry::from_bytes).collect();
        let is_inside = |entry: &Entry| entry.offset.saturating_add(entry.len.into()) <= blocks_end;
        if !entries.iter().all(is_inside) || !entries.is_sorted_by_key(|entry| entry.key) {
            return Err(damaged());
        }
        let header = header.to_vec();
        Ok((Self { storage, entries, header: header_start..header_end, id, version }, header))
    }

    /// Fails for a table of an earlier version, of which only the header may be used.
    pub(crate) fn check_version(&self) -> io::Result<()> {
        if self.version == u64::from(VERSION) { Ok(()) } else { Err(of_another_version()) }
    }

    pub(crate) fn id(&self) -> TableId {
        self.id
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        matches!(self.storage, Storage::Memory(_))
    }

    pub(crate) fn file_bytes(&self) -> u64 {
        self.header.end + FOOTER_BYTES as u64
    }

    /// The bytes of memory that the table holds: its entries, and its contents unless those are in
    /// a file.
    pub(crate) fn memory_bytes(&self) -> usize {
        let storage_bytes = if self.is_in_memory() { self.file_bytes() as usize } else { 0 };
        storage_bytes + size_of_val(&*self.entries)
    }

    /// The key of each block of the table, in ascending order.
    pub(crate) fn keys(&self) -> impl ExactSizeIterator<Item = u64> {
        self.entries.iter().map(|entry| entry.key)
    }

    /// The positions of the blocks that may hold the keys from `first` to `last`, where a block
    /// holds all keys from its own up to the next block's.
    pub(crate) fn blocks_between(&self, first: u64, last: u64) -> Range<usize> {
        let after = |key| self.entries.partition_point(|entry| entry.key <= key);
        after(first).saturating_sub(1)..after(last)
    }

    /// The position of the block that has exactly this key.
    pub(crate) fn find(&self, key: u64) -> Option<usize> {
        self.entries.binary_search_by_key(&key, |entry| entry.key).ok()
    }

    pub(crate) fn block_len(&self, index: usize) -> usize {
        self.entries[index].len as usize
    }

    pub(crate) fn block(&self, index: usize) -> io::Result<Cow<'_, [u8]>> {
        let entry = self.entries[index];
        let block = self.storage.read(entry.offset..entry.offset + u64::from(entry.len))?;
        if !self.is_in_memory() && checksum(&block) != entry.checksum {
            return Err(damaged());
        }
        Ok(block)
    }

    /// Reads the table's header again. Fails if the header or the entries no longer match their
    /// checksum.
    pub(super) fn header(&self) -> io::Result<Vec<u8>> {
        let entry_bytes = (self.entries.len() * ENTRY_BYTES) as u64;
        let tail = self.storage.read(self.header.start - entry_bytes..self.header.end)?;
        if XxHash3_64::oneshot_with_seed(entry_bytes, &tail) != self.id {
            return Err(damaged());
        }
        Ok(tail[entry_bytes as usize..].to_vec())
    }

    /// Reads the whole table, and fails if any part does not match its checksum.
    pub(crate) fn verify(&self) -> io::Result<()> {
        for index in 0..self.entries.len() {
            self.block(index)?;
        }
        self.header().map(drop)
    }
}

impl<W: Write> TableWriter<W> {
    pub(crate) fn new(output: W) -> Self {
        Self { output, entries: Vec::new(), offset: 0 }
    }

    /// Writes `block` to the table, under `key`. Keys may come in any order.
    pub(crate) fn add(&mut self, key: u64, block: &[u8]) -> io::Result<()> {
        let len = u32::try_from(block.len()).map_err(io::Error::other)?;
        self.output.write_all(block)?;
        self.entries.push(Entry { key, offset: self.offset, len, checksum: checksum(block) });
        self.offset += u64::from(len);
        Ok(())
    }

    pub(crate) fn finish(mut self, header: &[u8]) -> io::Result<(W, TableId)> {
        self.entries.sort_by_key(|entry| entry.key);
        let entry_bytes = self.entries.len() * ENTRY_BYTES;
        let mut tail = Vec::with_capacity(entry_bytes + header.len() + FOOTER_BYTES);
        for entry in &self.entries {
            entry.write(&mut tail);
        }
        tail.extend(header);
        let id = XxHash3_64::oneshot_with_seed(entry_bytes as u64, &tail);
        for len in [self.entries.len(), header.len()] {
            tail.extend(u32::try_from(len).map_err(io::Error::other)?.to_le_bytes());
        }
        tail.extend(id.to_le_bytes());
        tail.extend(VERSION.to_le_bytes());
        tail.extend(MAGIC);
        self.output.write_all(&tail)?;
        Ok((self.output, id))
    }
}
