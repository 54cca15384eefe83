//! The zip archive of an office file, and its parts.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::io::{BufReader, Read};
use std::rc::Rc;

use fossick_text::{FileSource, SourceReader};
use zip::ZipArchive;
use zip::result::ZipError;

use super::element::Element;
use super::memory::Memory;
use super::relations::{Relations, resolve};
use super::xml::Xml;
use crate::{Error, ErrorKind};

/// Parts are streamed, so this bounds time: it is a sheet of several million cells.
const MAX_PART_BYTES: u64 = 1 << 30;
/// Office XML deflates to a tenth or so; filler deflates to a thousandth.
const MAX_INFLATION: u64 = 200;
/// A smaller part is harmless at any ratio.
const HARMLESS_PART_BYTES: u64 = 8 << 20;
/// The archive's directory is held in memory, at several times its size in the file.
const MAX_DIRECTORY_BYTES: u64 = 16 << 20;
const MEMORY_PER_DIRECTORY_BYTE: usize = 8;
/// Styles and relations are kept in tables that take up to this many times their XML.
const MEMORY_PER_KEPT_BYTE: usize = 4;
/// Styles, relations and embedded HTML are held in memory.
const MAX_HELD_PART_BYTES: usize = 32 << 20;
/// A small file can refer to one large part a million times. This much may be read again.
const MAX_REPEATED_BYTES: usize = 64 << 20;
/// Opening a part takes as long as reading this much of it.
const OPENING_BYTES: usize = 2 << 10;

pub(super) struct Package<'a> {
    pub(super) memory: &'a Memory<'a>,
    source: &'a FileSource,
    archive: ZipArchive<BufReader<SourceReader<'a>>>,
    /// Each entry's index by the [`key`] of its name.
    indices: HashMap<String, usize>,
    opened: HashSet<usize>,
    repeated_bytes: usize,
    /// The entries that were ever read, also by way of [`reopen`](Self::reopen).
    read: Rc<RefCell<HashSet<usize>>>,
}

impl<'a> Package<'a> {
    pub(super) fn open(source: &'a FileSource, memory: &'a Memory<'a>) -> Result<Self, Error> {
        memory.keep(directory_size(source)? * MEMORY_PER_DIRECTORY_BYTE)?;
        let archive = ZipArchive::new(BufReader::new(source.reader(0))).map_err(explain)?;
        let names = archive.file_names().enumerate();
        let indices = names.filter_map(|(index, name)| Some((key(&name.ok()?), index))).collect();
        let (opened, read) = Default::default();
        Ok(Self { memory, source, archive, indices, opened, repeated_bytes: 0, read })
    }

    /// The same package, to read other parts while one is being streamed from this.
    pub(super) fn reopen(&self) -> Result<Self, Error> {
        Ok(Self { read: self.read.clone(), ..Self::open(self.source, self.memory)? })
    }

    /// In the archive's order, and without its folders.
    pub(super) fn part_names(&self) -> Vec<String> {
        let names = self.archive.file_names().flatten();
        names.filter(|name| !name.ends_with('/')).map(String::from).collect()
    }

    pub(super) fn was_read(&self, part: &str) -> bool {
        self.index(part).is_some_and(|index| self.read.borrow().contains(&index))
    }

    fn index(&self, part: &str) -> Option<usize> {
        self.archive.index_for_name(part).or_else(|| self.indices.get(&key(part)).copied())
    }

    pub(super) fn has(&self, part: &str) -> bool {
        self.index(part).is_some()
    }

    /// A part's size once inflated, or 0 if it is missing.
    pub(super) fn size(&self, part: &str) -> usize {
        let entry = self.index(part).and_then(|index| self.archive.by_index_data(index).ok());
        entry.map_or(0, |entry| entry.size().min(MAX_PART_BYTES) as usize)
    }

    fn size_to_hold(&self, part: &str) -> Result<usize, Error> {
        let size = self.size(part);
        if size > MAX_HELD_PART_BYTES {
            let limit = MAX_HELD_PART_BYTES >> 20;
            return Err(ErrorKind::TooLarge
                .because(format_args!("{part} is over the limit of {limit} MiB")));
        }
        Ok(size)
    }

    /// Lets a part be read once more without counting as repeated.
    pub(super) fn forget(&mut self, part: &str) {
        if let Some(index) = self.index(part) {
            self.opened.remove(&index);
        }
    }

    fn reader(&mut self, part: &str) -> Result<impl Read + use<'_, 'a>, Error> {
        let Some(index) = self.index(part) else {
            return Err(Error::corrupt("office file", format!("{part} is missing")));
        };
        self.read.borrow_mut().insert(index);
        if !self.opened.insert(index) {
            self.repeated_bytes =
                self.repeated_bytes.saturating_add(self.size(part) + OPENING_BYTES);
            if self.repeated_bytes > MAX_REPEATED_BYTES {
                return Err(ErrorKind::TooLarge.because(format_args!(
                    "the file repeats over {} MiB of its parts",
                    MAX_REPEATED_BYTES >> 20
                )));
            }
        }
        let entry = self.archive.by_index(index).map_err(explain)?;
        let size = entry.size();
        let allowed = entry.compressed_size().saturating_mul(MAX_INFLATION);
        if size > allowed.clamp(HARMLESS_PART_BYTES, MAX_PART_BYTES) {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "{part} inflates to {size} bytes; the limit is {MAX_INFLATION} times its \
                 compressed size, and {} MiB",
                MAX_PART_BYTES >> 20
            )));
        }
        // The stated size may be a lie. One byte more lets an honest part reach its checksum.
        Ok(entry.take(size + 1))
    }

    /// A whole part, with room to work on it at `memory_per_byte`.
    pub(super) fn bytes(&mut self, part: &str, memory_per_byte: usize) -> Result<Vec<u8>, Error> {
        let size = self.size_to_hold(part)?;
        self.memory.use_briefly(size * memory_per_byte)?;
        let mut bytes = Vec::with_capacity(size);
        self.reader(part)?
            .read_to_end(&mut bytes)
            .map_err(|it| Error::corrupt("zip archive", it))?;
        Ok(bytes)
    }

    /// A part as a stream of XML.
    pub(super) fn stream<'p>(&'p mut self, part: &'p str) -> Result<Xml<'p>, Error> {
        let memory = self.memory;
        Ok(Xml::new(Box::new(self.reader(part)?), part, memory))
    }

    /// The stream of a related part that a document can do without.
    pub(super) fn optional_stream<'p>(
        &'p mut self,
        part: Option<&'p str>,
    ) -> Result<Option<Xml<'p>>, Error> {
        part.filter(|part| self.has(part)).map(|part| self.stream(part)).transpose()
    }

    /// The same, with room for a table of what the part holds.
    pub(super) fn optional_stream_to_keep<'p>(
        &'p mut self,
        part: Option<&'p str>,
    ) -> Result<Option<Xml<'p>>, Error> {
        if let Some(part) = part {
            self.memory.keep(self.size_to_hold(part)? * MEMORY_PER_KEPT_BYTE)?;
        }
        self.optional_stream(part)
    }

    /// A small part as one tree.
    pub(super) fn tree(&mut self, part: &str) -> Result<Element, Error> {
        let mut xml = self.stream(part)?;
        let root = xml.next_element(|_| true)?;
        xml.next_element(|_| false)?;
        root.ok_or_else(|| Error::corrupt("office file", format_args!("{part} is empty")))
    }

    /// The tree of a related part that a document can do without.
    pub(super) fn optional_tree(&mut self, part: Option<&str>) -> Result<Element, Error> {
        match part {
            Some(part) if self.has(part) => self.tree(part),
            _ => Ok(Element::default()),
        }
    }

    /// The name of a part's root element; empty if the part is not XML.
    pub(super) fn root_name(&mut self, part: &str) -> Result<String, Error> {
        if part.ends_with(".bin") {
            return Ok(String::new());
        }
        let name = self.stream(part)?.root_name();
        self.forget(part);
        name
    }

    /// The relations of `part`, or with `""` those of the package.
    pub(super) fn relations(&mut self, part: &str) -> Result<Relations, Error> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolve(folder, &format!("_rels/{name}.rels"));
        match self.optional_stream_to_keep(Some(&list))? {
            Some(xml) => Relations::read(xml, folder),
            None => Ok(Relations::default()),
        }
    }
}

/// Part names ignore case, and some programs write them as Windows paths or as URLs.
fn key(name: &str) -> String {
    resolve("", name).to_ascii_lowercase().replace("%20", " ")
}

/// The size of the archive's list of entries, from its end record.
fn directory_size(source: &FileSource) -> Result<usize, Error> {
    /// The end records, and the longest comment that can follow them.
    const TAIL_BYTES: u64 = 66_000;

    let position = source.size()?.saturating_sub(TAIL_BYTES);
    let mut tail = Vec::with_capacity(TAIL_BYTES as usize);
    source.reader(position).take(TAIL_BYTES).read_to_end(&mut tail)?;
    let field =
        |signature: &[u8], offset| tail.get(memchr::memmem::rfind(&tail, signature)? + offset..);
    let zip64_size =
        field(b"PK\x06\x06", 40).and_then(|it| Some(u64::from_le_bytes(*it.first_chunk()?)));
    let size = field(b"PK\x05\x06", 12).and_then(|it| Some(u32::from_le_bytes(*it.first_chunk()?)));
    let size = zip64_size.or(size.map(u64::from)).unwrap_or(0);
    if size > MAX_DIRECTORY_BYTES {
        return Err(ErrorKind::TooLarge.because(format_args!(
            "the zip archive's list of entries is over the limit of {} MiB",
            MAX_DIRECTORY_BYTES >> 20
        )));
    }
    Ok(size as usize)
}

fn explain(error: ZipError) -> Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            ErrorKind::Encrypted.because("the zip archive is encrypted and needs a password")
        }
        ZipError::UnsupportedArchive(_) => ErrorKind::Unsupported.because(error),
        error => Error::corrupt("zip archive", error),
    }
}
