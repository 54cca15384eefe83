//! The notes on what grep's lines leave out of the documents that it searched.

use std::path::{Path, PathBuf};

use fossick_search::{DocumentGaps, UnshownMatch};

use crate::FileKind;
use crate::text::{counted, escape, list, short_path, shorten};

/// How many documents have their hidden matches or unsearched parts described. The notes of an
/// answer share 2,000 characters.
const DESCRIBED: usize = 2;
/// How many further documents with a hidden match are only named.
const NAMED: usize = 6;
/// How much of the name of a place in a document is quoted. Such names can be of any length.
const MAX_PLACE_BYTES: usize = 100;
const MAX_PARTS_BYTES: usize = 300;

pub(super) fn notes(gaps: &DocumentGaps) -> Vec<String> {
    let mut notes = Vec::new();
    let (described, others) = gaps.unshown.split_at(gaps.unshown.len().min(DESCRIBED));
    notes.extend(described.iter().map(unshown_match));
    if !others.is_empty() {
        let count = gaps.unshown_count as usize - described.len();
        let names = list(others.iter().take(NAMED).map(|it| short_path(&it.path)), count);
        let documents = counted(count, "more document");
        notes.push(format!("The same in {documents}: {names}. Name one in path to see where."));
    }
    if gaps.unsearched_count > 0 {
        let describe = |(path, parts): &(PathBuf, String)| {
            format!("{} has {}", short_path(path), escape(&shorten(parts, MAX_PARTS_BYTES)))
        };
        let described = gaps.unsearched.iter().take(DESCRIBED).map(describe);
        notes.push(format!(
            "Part of {} could not be searched: {}.",
            counted(gaps.unsearched_count, "document"),
            list(described, gaps.unsearched_count as usize),
        ));
    }
    if gaps.is_pattern_exact {
        notes.push(
            "The pattern is too large to allow for hyphenation, wrapped lines and typography in \
             documents. Split it."
                .to_owned(),
        );
    }
    notes
}

fn unshown_match(found: &UnshownMatch) -> String {
    format!(
        "{} matches outside its lines, first in {}: `{}`. {}",
        short_path(&found.path),
        escape(&shorten(&found.place, MAX_PLACE_BYTES)),
        escape(&found.excerpt),
        how_to_see(&found.path),
    )
}

fn how_to_see(document: &Path) -> &'static str {
    match FileKind::of_document_name(document) {
        Some(FileKind::Notebook) => "read_file with format=\"raw\" shows that.",
        Some(FileKind::Pdf) => "read_file does not show that; `qpdf --qdf FILE -` does.",
        Some(_) => "read_file does not show that; `unzip -p FILE PART` does.",
        None => "read_file does not show that.",
    }
}
