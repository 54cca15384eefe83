//! The short outline that closes a cut read. It is an extra, so it is made after the lines have
//! reached the caller, under an earlier deadline than theirs.

use std::path::PathBuf;

use fossick_outline::Language;
use fossick_read::{Document, Kind, Section};
use fossick_search::{CancelToken, Engine, ErrorKind};

use super::{OutlinedText, outline, threads_to_outline};
use crate::read::pipeline::OpenFile;
use crate::read::{ReadFile, convert};

/// The largest text that gets a closing outline. A larger one is nearly always generated, and
/// outlining it would take far more time and memory than the read itself.
const MAX_TEXT_BYTES: usize = 4 << 20;
/// The largest plain text that is copied for a read with a `limit`. Such a read is seldom cut short of
/// that, and without a copy it can go straight to its offset.
const MAX_BYTES_WITH_LIMIT: usize = 256 << 10;

/// A copy of a file's text, made as a read passes over it, for outlining what the read leaves.
pub(in crate::read) struct TextCopy {
    path: PathBuf,
    document: Document,
}

/// The whole text of a read that was cut, and the line where it was cut.
pub(in crate::read) struct Rest {
    pub(in crate::read) copy: TextCopy,
    pub(in crate::read) first_line: u64,
}

impl TextCopy {
    /// An empty copy, if this kind of file gets a closing outline.
    pub(in crate::read) fn new(kind: Kind, file: &OpenFile, request: &ReadFile) -> Option<Self> {
        let has_outline = match kind {
            // A script with no extension may name its language on its first line.
            Kind::Text => {
                let max_bytes =
                    if request.has_limit() { MAX_BYTES_WITH_LIMIT } else { MAX_TEXT_BYTES };
                file.info.size <= max_bytes as u64
                    && (Language::of_path(&file.info.path).is_some()
                        || file.info.path.extension().is_none())
            }
            Kind::Docx | Kind::Pptx | Kind::Notebook => request.pages.is_none(),
            // A PDF is not read past its cut, and a workbook's answer names its sheets already.
            _ => false,
        };
        if !has_outline {
            return None;
        }
        let mut document = Document::new(kind);
        if kind == Kind::Text {
            document.text.reserve_exact(file.info.size as usize);
        }
        Some(Self { path: file.info.path.clone(), document })
    }

    pub(in crate::read) fn is_plain_text(&self) -> bool {
        self.document.kind == Kind::Text
    }

    pub(in crate::read) fn add_section(&mut self, heading_line: u64, section: &Section) {
        self.document.sections.push((heading_line, section.clone()));
    }

    /// Adds more text, unless that would make the copy too large to outline. Says whether it did.
    pub(in crate::read) fn add_text(&mut self, text: &str) -> bool {
        let fits = self.document.text.len() + text.len() <= MAX_TEXT_BYTES;
        if fits {
            self.document.text += text;
        }
        fits
    }
}

impl Rest {
    /// The note that names the definitions after the cut, or that says why it does not.
    pub(in crate::read) fn outline(self, engine: &Engine, token: &CancelToken) -> Option<String> {
        let Self { copy: TextCopy { path, document }, first_line } = self;
        let threads = threads_to_outline(document.text.len() as u64);
        let note = engine.run(&token.for_extra(), threads, move |work| {
            let text = OutlinedText::new(document, &path, work).map_err(convert)?;
            Ok(outline::of_the_rest(&text, first_line..=text.total_lines, 0))
        });
        match note {
            Ok(note) => note,
            Err(error) if matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Cancelled) => {
                Some("There was no time to outline the rest.".to_owned())
            }
            Err(_) => None,
        }
    }
}
