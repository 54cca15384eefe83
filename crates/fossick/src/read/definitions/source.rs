//! A file's whole text, with its definitions.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fossick_outline::{Definition, Gap, Language, Outline};
use fossick_read::{Document, Error, ErrorKind, Host, Kind, Remark, Request, Section};
use fossick_search::WorkContext;
use fossick_text::{Encoding, FileReader, HEAD_BYTES, is_binary_file, is_lfs_pointer};

use super::names::{bare, dotted};
use super::{OutlineEntry, sections};
use crate::read::{EngineHost, ReadFile};

/// The text is held whole, and the scanner takes no more than this.
pub(crate) const MAX_SOURCE_BYTES: usize = Outline::MAX_BYTES;
/// A file's bytes, and its decoded text, in which one invalid byte becomes three.
const TEXT_MEMORY_PER_BYTE: usize = 4;

pub(crate) struct Source {
    pub(crate) kind: Kind,
    pub(crate) text: String,
    pub(crate) remarks: Vec<Remark>,
    pub(super) total_lines: u64,
    /// In the order in which they start.
    pub(super) entries: Vec<OutlineEntry>,
    /// Each after the number of its first line.
    pub(crate) sections: Vec<(u64, Section)>,
    /// `None` unless the text is in a known language.
    outline: Option<Outline>,
    /// Holds the memory for all this, and says when the call has ended.
    pub(super) work: WorkContext,
}

impl Source {
    /// `None` for an image or a binary file.
    pub(crate) fn load(
        file: &File,
        path: &Path,
        request: &ReadFile,
        work: &WorkContext,
    ) -> Result<Option<Self>, Error> {
        let host = &EngineHost(work.clone());
        let is_raw_notebook = request.raw && Kind::of_document_name(path) == Some(Kind::Notebook);
        if !is_raw_notebook && fossick_read::needs_decoding(file, path) {
            let mut options = Request::default();
            options.encoding.clone_from(&request.encoding);
            if let Some(document) = fossick_read::extract(file, path, &options, host)? {
                return Ok(Some(Self::of_document(document, work)?));
            }
        }
        let fallback = match &request.encoding {
            Some(label) => {
                Encoding::for_label(label).map_err(|it| ErrorKind::InvalidArgument.because(it))?
            }
            None => Encoding::UTF_8,
        };
        let (mut reader, mut bytes) = (FileReader::new(file, 0), Vec::new());
        reader.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
        if is_binary_file(&bytes, fallback) {
            return Ok(None);
        }
        let size = file.metadata()?.len();
        if size > MAX_SOURCE_BYTES as u64 {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "definitions are found only in files of up to {} MiB; use grep, or offset and limit",
                MAX_SOURCE_BYTES >> 20
            )));
        }
        host.reserve(memory_for(size as usize))?;
        bytes.reserve_exact(size as usize);
        reader.take((MAX_SOURCE_BYTES - bytes.len()) as u64).read_to_end(&mut bytes)?;
        let (encoding, bom_length) = Encoding::select(&bytes, fallback);
        let (text, met_invalid) = encoding.decode(&bytes[bom_length..]);
        let text = text.into_owned();
        drop(bytes);
        let language = Language::of_file(path, text.as_bytes());
        let mut source = Self::new(Kind::Text, text, language, work)?;
        if met_invalid {
            source.remarks.push(Remark::InvalidBytes(encoding.name()));
        }
        Ok(Some(source))
    }

    fn of_document(document: Document, work: &WorkContext) -> Result<Self, Error> {
        let Document { kind, text, sections, remarks, .. } = document;
        // The text form of a Word document writes its headings as Markdown does.
        let language = if kind == Kind::Docx { Some(Language::Markdown) } else { None };
        EngineHost(work.clone()).reserve(memory_for(text.len()))?;
        let mut source = Self { remarks, sections, ..Self::new(kind, text, language, work)? };
        if language.is_none() {
            source.entries = sections::entries(&source);
        }
        Ok(source)
    }

    fn new(
        kind: Kind,
        text: String,
        language: Option<Language>,
        work: &WorkContext,
    ) -> Result<Self, Error> {
        let scan = |language| {
            Outline::stoppable(language, text.as_bytes(), None, &|| work.should_stop())
                .ok_or_else(Error::stopped)
        };
        let outline = language.map(scan).transpose()?;
        let definitions = outline.iter().flat_map(Outline::definitions);
        Ok(Self {
            kind,
            total_lines: text.lines().count() as u64,
            entries: definitions.map(OutlineEntry::from).collect(),
            remarks: Vec::new(),
            sections: Vec::new(),
            text,
            outline,
            work: work.clone(),
        })
    }

    pub(super) fn gaps(&self) -> &[Gap] {
        self.outline.as_ref().map_or(&[], Outline::gaps)
    }

    /// Why there are no entries.
    pub(super) fn why_no_entries(&self) -> &'static str {
        if self.kind != Kind::Text {
            "the document has no headings"
        } else if is_lfs_pointer(self.text.as_bytes()) {
            "it is only a Git LFS pointer"
        } else if self.outline.is_some() {
            "no definitions were found in the file"
        } else {
            "this kind of file has no outline"
        }
    }

    /// The entries with this bare or qualified name.
    pub(super) fn find(&self, name: &str) -> Vec<&OutlineEntry> {
        let Some(outline) = &self.outline else {
            let fits =
                |it: &&OutlineEntry| it.name == name || it.qualified.eq_ignore_ascii_case(name);
            return self.entries.iter().filter(fits).collect();
        };
        let mut found = outline.find(name);
        if found.is_empty() {
            // A type may be written as its variable is, as in `conn.serve`.
            let dotted = dotted(name);
            let ending = format!(".{dotted}").to_lowercase();
            found = outline.find(bare(&dotted));
            found.retain(|it| format!(".{}", it.qualified).to_lowercase().ends_with(&ending));
        }
        if found.is_empty() {
            // It may be copied from a signature, as in `def serve` or `## Usage`.
            found.extend(outline.definitions().iter().filter(|it| {
                it.signature.contains(name) && name.contains(&format!(" {}", it.name))
            }));
        }
        found.into_iter().filter_map(|it| self.entry_of(outline, it)).collect()
    }

    pub(super) fn innermost(&self, line: u64) -> Option<&OutlineEntry> {
        match &self.outline {
            Some(outline) => self.entry_of(outline, outline.innermost(line)?),
            None => self.entries.iter().find(|it| (it.start..=it.end).contains(&line)),
        }
    }

    fn entry_of(&self, outline: &Outline, definition: &Definition) -> Option<&OutlineEntry> {
        self.entries.get(outline.definitions().element_offset(definition)?)
    }
}

/// The most memory that a source of `bytes` takes. Its entries copy the outline's definitions, but
/// only once the scanner has freed its tokens.
fn memory_for(bytes: usize) -> usize {
    bytes * TEXT_MEMORY_PER_BYTE + Outline::max_memory(bytes)
}

/// Such a file is outlined on the engine's few threads for computing, so that it holds up no search,
/// and only those threads keep its freed memory.
pub(crate) fn is_slow_to_outline(file: &File, path: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.len() > Outline::QUICK_BYTES as u64)
        || fossick_read::needs_decoding(file, path)
}
