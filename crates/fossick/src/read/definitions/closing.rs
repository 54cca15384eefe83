//! The short outline that closes a cut read. It is an extra, so it is made after the lines have
//! reached the caller, under an earlier deadline than theirs.

use std::fs::File;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use fossick_outline::{Language, Outline};
use fossick_read::Kind;
use fossick_search::{CancelToken, Engine, ErrorKind};

use super::{Source, outline};
use crate::read::event::{Next, Outcome};
use crate::read::{ReadFile, convert};

/// A larger text gets no closing outline. It is nearly always generated, and outlining it would take
/// far more time and memory than the read itself.
const MAX_TEXT_BYTES: u64 = 4 << 20;

/// What a cut read has left.
pub(crate) struct Rest {
    /// The very file that was read.
    file: File,
    path: PathBuf,
    lines: RangeInclusive<u64>,
    is_slow: bool,
}

impl Rest {
    /// `None` unless a read of `kind` was cut, and the rest is worth outlining.
    pub(crate) fn of(
        file: &File,
        path: &Path,
        kind: Kind,
        outcome: &Outcome,
        request: &ReadFile,
    ) -> Option<Self> {
        let Some(Next::Line { offset, .. }) = outcome.next else { return None };
        // A file that was not counted to its end is too large to read again.
        let lines = offset..=outcome.total_lines?;
        let size = file.metadata().ok()?.len();
        let has_outline = match kind {
            // A script with no extension may name its language on its first line.
            Kind::Text => {
                size <= MAX_TEXT_BYTES
                    && (Language::of_path(path).is_some() || path.extension().is_none())
            }
            Kind::Docx | Kind::Pptx | Kind::Notebook => request.pages.is_none(),
            // A PDF is slow to read again, and a workbook's answer names its sheets already.
            _ => false,
        };
        if !has_outline {
            return None;
        }
        let is_slow = kind != Kind::Text || size > Outline::QUICK_BYTES as u64;
        Some(Self { file: file.try_clone().ok()?, path: path.to_owned(), lines, is_slow })
    }

    /// The note that names its definitions, or that says why it does not.
    pub(crate) fn outline(
        self,
        engine: &Engine,
        request: &ReadFile,
        token: &CancelToken,
    ) -> Option<String> {
        let (Self { file, path, lines, is_slow }, request) = (self, request.clone());
        let note = engine.run(&token.for_extra(), is_slow, move |work| {
            let source = Source::load(&file, &path, &request, work).map_err(convert)?;
            Ok(source.and_then(|source| outline::of_the_rest(&source, lines, 0)))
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
