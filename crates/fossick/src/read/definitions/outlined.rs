//! A file's whole text, with its definitions.

use std::path::Path;

use fossick_outline::{Definition, Gap, Language, Outline, lines_of_code_with};
use fossick_read::{Document, Error, ErrorKind, Host, Kind, Remark, Section};
use fossick_search::{Excerpt, Threads, WorkContext};
use fossick_text::{is_lfs_pointer, is_minified};

use super::{OutlineEntry, bookmarks, gaps, names, sections};
use crate::read::EngineHost;
use crate::read::pipeline::OpenFile;

/// The largest plain text that is outlined. It is held whole, and the scanner takes no more.
pub(in crate::read) const MAX_OUTLINED_BYTES: u64 = Outline::MAX_BYTES as u64;

/// A file's whole text form, with its definitions.
pub(in crate::read) struct OutlinedText {
    pub(super) kind: Kind,
    pub(super) text: String,
    pub(super) remarks: Vec<Remark>,
    pub(super) total_lines: u64,
    /// The definitions, headings or sections, in the order in which they start.
    pub(super) entries: Vec<OutlineEntry>,
    /// The pages of a PDF whose entries are its bookmarks. They are found, but not listed.
    pages: Vec<OutlineEntry>,
    /// A document's sections, each after the number of its first line.
    pub(super) sections: Vec<(u64, Section)>,
    pub(super) language: Option<Language>,
    /// What the scanner found, if the text is in a known language.
    outline: Option<Outline>,
    /// The read's context, which holds the memory for all this and says when the call has ended.
    pub(super) work: WorkContext,
}

impl OutlinedText {
    /// Decodes all of `file`, and outlines it. An image or a binary file has no text.
    pub(in crate::read) fn of_file(file: &OpenFile, work: &WorkContext) -> Result<Self, Error> {
        if file.input.is_text() && file.info.size > MAX_OUTLINED_BYTES {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "definitions are found only in files of up to {} MiB; use grep, or offset and limit",
                MAX_OUTLINED_BYTES >> 20
            )));
        }
        Self::new(file.input.whole_text(&EngineHost(work.clone()))?, &file.info.path, work)
    }

    /// Outlines the text of the file at `path`, once the engine has the memory for that.
    pub(super) fn new(document: Document, path: &Path, work: &WorkContext) -> Result<Self, Error> {
        let Document { kind, text, sections, bookmarks, remarks, .. } = document;
        // The entries copy the scanner's definitions, but only once that has freed its tokens.
        let held = text.capacity() + bookmarks.len() * bookmarks::MAX_ENTRY_BYTES;
        EngineHost(work.clone()).reserve(held + Outline::max_memory(text.len()))?;
        let language = match kind {
            Kind::Text => Language::of_file(path, text.as_bytes()),
            // The text form of a Word document writes its headings as Markdown does.
            Kind::Docx => Some(Language::Markdown),
            _ => None,
        };
        let scan = |language| {
            Outline::stoppable(language, text.as_bytes(), None, &|| work.should_stop())
                .ok_or_else(Error::stopped)
        };
        let outline = language.map(scan).transpose()?;
        let total_lines = text.lines().count() as u64;
        let mut pages = Vec::new();
        let entries = match &outline {
            Some(outline) => outline.definitions().iter().map(OutlineEntry::from).collect(),
            None if bookmarks.is_empty() => sections::entries(&text, &sections, total_lines),
            None => {
                pages = sections::entries(&text, &sections, total_lines);
                bookmarks::entries(&bookmarks, &sections, total_lines)
            }
        };
        Ok(Self {
            kind,
            text,
            remarks,
            total_lines,
            entries,
            pages,
            sections,
            language,
            outline,
            work: work.clone(),
        })
    }

    /// The entries of an outline, and a remark if definitions may be missing from them.
    pub(in crate::read) fn listed_entries_and_gaps(&self) -> (Vec<OutlineEntry>, Option<String>) {
        let remark = gaps::explain(self, 1..=self.total_lines);
        (self.listed().cloned().collect(), remark)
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
            let found = sections::find(&self.entries, name);
            return if found.is_empty() { sections::find(&self.pages, name) } else { found };
        };
        let found = names::find(outline.definitions(), name);
        found.into_iter().filter_map(|it| self.entry_of(outline, it)).collect()
    }

    /// The entries that an outline lists.
    pub(super) fn listed(&self) -> impl Iterator<Item = &OutlineEntry> {
        let definitions = self.outline.as_ref().map_or(&[][..], Outline::definitions);
        let is_listed = |index: usize| definitions.get(index).is_none_or(|it| it.is_listed);
        self.entries.iter().enumerate().filter(move |(index, _)| is_listed(*index)).map(|it| it.1)
    }

    /// The definitions that have their names on a line with one of `texts`. Minified ones have no text.
    pub(super) fn excerpts_with(&self, texts: &[String]) -> Vec<Excerpt> {
        let Some(outline) = &self.outline else { return Vec::new() };
        let mut lines = Vec::new();
        for (number, line) in (1..).zip(self.text.lines()) {
            if texts.iter().any(|text| line.contains(text)) {
                lines.push(number);
            }
        }
        let mut excerpts = Excerpt::of_definitions_on(&lines, outline, self.text.as_bytes());
        if is_minified(self.text.as_bytes()) {
            excerpts.iter_mut().for_each(|excerpt| excerpt.text.clear());
        }
        excerpts
    }

    /// The lines that have `word` outside comments and strings, if the language is known.
    pub(super) fn lines_of_code_with(&self, word: &str) -> Vec<u64> {
        let Some(language) = self.language else { return Vec::new() };
        lines_of_code_with(language, self.text.as_bytes(), word, &|| self.work.should_stop())
    }

    pub(super) fn innermost(&self, line: u64) -> Option<&OutlineEntry> {
        match &self.outline {
            Some(outline) => self.entry_of(outline, outline.innermost(line)?),
            None => self
                .pages
                .iter()
                .chain(&self.entries)
                .rfind(|it| (it.start..=it.end).contains(&line)),
        }
    }

    fn entry_of(&self, outline: &Outline, definition: &Definition) -> Option<&OutlineEntry> {
        self.entries.get(outline.definitions().element_offset(definition)?)
    }
}

/// Which threads outline a text of `bytes`. A large one goes to the compute pool, so that it holds up
/// no search, and only those few threads keep its freed memory.
pub(in crate::read) fn threads_to_outline(bytes: u64) -> Threads {
    if bytes > Outline::QUICK_BYTES as u64 { Threads::Compute } else { Threads::Workers }
}
