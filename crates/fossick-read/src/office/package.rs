//! The zip archive of an office file: its parts, and the relations between them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::{Element, Xml};
use crate::{Error, ErrorKind, Host};

/// Parts are streamed, so this bounds time: it is a sheet of several million cells.
const MAX_PART_BYTES: u64 = 1 << 30;
/// Office XML deflates to a tenth or so; filler deflates to a thousandth.
const MAX_INFLATION: u64 = 200;
/// A smaller part is harmless at any ratio.
const HARMLESS_PART_BYTES: u64 = 8 << 20;
/// The archive's directory is held in memory, at several times its size in the file.
const MAX_DIRECTORY_BYTES: u64 = 16 << 20;

pub(super) struct Package<'a> {
    archive: ZipArchive<BufReader<&'a File>>,
    host: &'a dyn Host,
}

impl<'a> Package<'a> {
    pub(super) fn open(file: &'a File, host: &'a dyn Host) -> Result<Self, Error> {
        check_directory_size(file)?;
        Ok(Self { archive: ZipArchive::new(BufReader::new(file)).map_err(explain)?, host })
    }

    /// A part as a stream of XML.
    pub(super) fn stream<'p>(&'p mut self, part: &'p str) -> Result<Xml<'p>, Error> {
        let entry = self.archive.by_name(part).map_err(|error| match error {
            ZipError::FileNotFound => Error::corrupt("office file", format!("{part} is missing")),
            error => explain(error),
        })?;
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
        Ok(Xml::new(Box::new(entry.take(size + 1)), part, self.host))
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
            Some(part) if self.archive.index_for_name(part).is_some() => self.tree(part),
            _ => Ok(Element::default()),
        }
    }

    /// The name of a part's root element; empty if the part is not XML.
    pub(super) fn root_name(&mut self, part: &str) -> Result<String, Error> {
        if part.ends_with(".bin") { Ok(String::new()) } else { self.stream(part)?.root_name() }
    }

    /// The relations of `part`, or with `""` those of the package.
    pub(super) fn relations(&mut self, part: &str) -> Result<Relations, Error> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = self.optional_tree(Some(&resolve(folder, &format!("_rels/{name}.rels"))))?;
        let relations = list.children.iter().filter_map(|relation| {
            let target = relation.attribute("Target")?;
            let is_external = relation.attribute("TargetMode") == Some("External");
            let target = if is_external { target.to_owned() } else { resolve(folder, target) };
            let kind = relation.attribute("Type")?.rsplit('/').next()?.to_owned();
            Some((relation.attribute("Id")?.to_owned(), Relation { kind, target }))
        });
        Ok(Relations(relations.collect()))
    }
}

pub(super) struct Relations(BTreeMap<String, Relation>);

struct Relation {
    /// The last word of the type's URI, which the strict and transitional formats share.
    kind: String,
    target: String,
}

impl Relations {
    pub(super) fn of_type(&self, kind: &str) -> Option<&str> {
        self.0.values().find(|relation| relation.kind == kind).map(|relation| &*relation.target)
    }

    /// The target that an attribute such as `r:id` of `element` points to.
    pub(super) fn target(&self, element: &Element, attribute: &str) -> Option<&str> {
        Some(&self.0.get(element.prefixed_attribute(attribute)?)?.target)
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let base = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in base.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

/// Only a zip64 archive can list more than 65,535 entries, and its end record gives the size.
fn check_directory_size(mut file: &File) -> Result<(), Error> {
    use std::io::{Seek, SeekFrom};
    /// The end records, and the longest comment that can follow them.
    const TAIL_BYTES: u64 = 66_000;

    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut tail)?;
    let size = memchr::memmem::rfind(&tail, b"PK\x06\x06")
        .and_then(|record| tail.get(record + 40..)?.first_chunk().copied())
        .map_or(0, u64::from_le_bytes);
    if size > MAX_DIRECTORY_BYTES {
        return Err(ErrorKind::TooLarge.because(format_args!(
            "the zip archive's list of entries is over the limit of {} MiB",
            MAX_DIRECTORY_BYTES >> 20
        )));
    }
    Ok(())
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
