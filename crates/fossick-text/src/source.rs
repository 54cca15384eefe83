//! Reading a file by position. Files are never mapped: one that is truncated meanwhile would kill
//! the host with SIGBUS.

use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, Read};

/// An I/O error can also cut a read short, but only at the end of a sector.
const SECTOR_BYTES: u64 = 512;

/// One read at `offset`, wherever the file's cursor is. It gives 0 only at the end of the file.
#[inline]
pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    loop {
        #[cfg(unix)]
        let result = std::os::unix::fs::FileExt::read_at(file, buffer, offset);
        #[cfg(windows)]
        let result = std::os::windows::fs::FileExt::seek_read(file, buffer, offset);
        match result {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

/// A file, owned or borrowed, as a [`Read`] with a position of its own. Each call is one
/// [`read_at`] into the caller's buffer.
#[derive(Debug)]
pub struct FileReader<F> {
    file: F,
    offset: u64,
    reads_fully: bool,
    at_end: bool,
}

impl<F: Borrow<File>> FileReader<F> {
    /// Reads `file` from the byte `offset`.
    #[inline]
    pub fn new(file: F, offset: u64) -> Self {
        Self { file, offset, reads_fully: false, at_end: false }
    }

    /// Says that the file system fills every read unless the file ends, as local ones do. A short
    /// read then counts as the end, which saves a system call for each file.
    #[inline]
    pub fn reads_fully(self, reads_fully: bool) -> Self {
        Self { reads_fully, ..self }
    }

    /// Goes on from the byte `offset`.
    pub fn seek_to(&mut self, offset: u64) {
        self.offset = offset;
        self.at_end = false;
    }

    /// The file.
    pub fn file(&self) -> &File {
        self.file.borrow()
    }

    /// Gives the file back.
    pub fn into_file(self) -> F {
        self.file
    }
}

impl<F: Borrow<File>> Read for FileReader<F> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.at_end {
            return Ok(0);
        }
        let count = read_at(self.file.borrow(), buffer, self.offset)?;
        self.offset += count as u64;
        self.at_end =
            self.reads_fully && count < buffer.len() && !self.offset.is_multiple_of(SECTOR_BYTES);
        Ok(count)
    }
}
