//! A file's bytes, wherever they are.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use crate::read_at;

/// The bytes of one file: on a disk, or in memory.
#[derive(Debug)]
pub enum FileSource {
    /// A regular file that is open for reading.
    Disk(File),
    /// All of a file's bytes.
    Memory(Arc<[u8]>),
}

impl FileSource {
    /// How many bytes there are now.
    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::Disk(file) => Ok(file.metadata()?.len()),
            Self::Memory(bytes) => Ok(bytes.len() as u64),
        }
    }

    /// One read at `offset`. It gives 0 only at the end.
    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Self::Disk(file) => read_at(file, buffer, offset),
            Self::Memory(bytes) => {
                let start = usize::try_from(offset).unwrap_or(usize::MAX);
                bytes.get(start..).unwrap_or_default().read(buffer)
            }
        }
    }

    /// A reader that starts at `offset`. Each has a position of its own.
    pub fn reader(&self, offset: u64) -> SourceReader<'_> {
        SourceReader { source: self, offset }
    }

    /// The same bytes, for another thread. For a file on a disk, this takes a descriptor.
    pub fn try_clone(&self) -> io::Result<Self> {
        match self {
            Self::Disk(file) => Ok(Self::Disk(file.try_clone()?)),
            Self::Memory(bytes) => Ok(Self::Memory(bytes.clone())),
        }
    }
}

/// Reads a [`FileSource`] from a position.
#[derive(Debug)]
pub struct SourceReader<'a> {
    source: &'a FileSource,
    offset: u64,
}

impl Read for SourceReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for SourceReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => self.source.size()?.checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
