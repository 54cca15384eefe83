//! What `read_file` tells a model besides the file's lines.

use std::borrow::Cow;

use fossick_read::{Image, Kind, Remark};
use fossick_search::{End, Error, ErrorKind};

use super::{Draft, binary, unused};
use crate::read::event::{Next, Summary};
use crate::read::{FileLine, ReadFile};
use crate::text::{EscapedLines, LFS_POINTER, counted, escape, short_path, shorten};

/// The scale below which ordinary text in a screenshot can no longer be read.
const LEGIBLE_SCALE: f64 = 0.6;
/// The side of the largest square region that is returned unscaled.
const SHARP_SIDE: u32 = 1024;
/// How much of one list or remark from a file a note quotes, so that the other notes have room.
const MAX_QUOTED_BYTES: usize = 400;

/// The note of a full answer whose deadline came while the lines after it were being counted.
pub(super) const UNCOUNTED: &str = "There was no time to count the rest.";

/// The note of a read that was stopped before its page was full.
pub(super) fn stopped(end: End) -> String {
    let why = if end == End::Timeout { "timed out" } else { "was cancelled" };
    format!("The read {why}. This is only what was finished by then.")
}

/// The first notes of an answer: why it has no lines, or how to go on.
pub(super) fn ending(draft: &Draft<'_>, summary: &Summary) -> Vec<String> {
    if let Some(own) = &summary.own_notes {
        return own.clone();
    }
    let note = match &summary.next {
        Some(next) => where_it_ends(next, draft, summary).map(|place| {
            format!("{place} {}", how_to_go_on(next, summary, draft.kind(), draft.request))
        }),
        None => why_no_lines(draft, summary),
    };
    Vec::from_iter(note)
}

/// The notes after the ending, the most needed first.
pub(super) fn about_content(draft: &Draft<'_>, summary: &Summary) -> Vec<String> {
    let (kind, request) = (draft.kind(), draft.request);
    let mut notes = Vec::new();
    if let (Kind::Image, Some(image)) = (kind, &draft.last_image) {
        notes.extend(about_image(image));
    }
    if summary.omitted_images {
        notes.push(omitted_images(kind, request).into());
    }
    if draft.lines.iter().any(|line| line.is_folded) {
        notes.push("Long base64 data is folded. To see it, use format=\"raw\".".into());
    }
    if !request.is_raw() {
        notes.extend(about_escapes(&draft.lines, kind));
    }
    // A read that was stopped has no summary to say so.
    let is_rendered = summary.is_rendered || (kind == Kind::Pdf && !draft.images.is_empty());
    notes.extend(unused::notes(draft, is_rendered));
    notes.extend(remarks(draft, request));
    notes.extend(summary.closing_outline.clone().or(draft.closing_outline.clone()));
    notes
}

fn why_no_lines(draft: &Draft<'_>, summary: &Summary) -> Option<String> {
    let (kind, offset) = (draft.kind(), draft.request.offset);
    if kind == Kind::Binary {
        return Some("This is a binary file, of no format that can be shown.".into());
    }
    if kind == Kind::Image || !draft.lines.is_empty() {
        return None;
    }
    Some(match summary.total_lines {
        Some(0) if kind == Kind::Text => "The file is empty.".into(),
        Some(0) => "The document has no text.".into(),
        Some(total) => {
            format!("The file has {}; offset {offset} is past the end.", counted(total, "line"))
        }
        None => format!(
            "These pages end at line {} of the document; offset {offset} is past them.",
            summary.last_selected_line?
        ),
    })
}

fn where_it_ends(next: &Next, draft: &Draft<'_>, summary: &Summary) -> Option<String> {
    let kind = draft.kind();
    let of_total = summary.total_lines.map_or(String::new(), |total| format!(" of {total}"));
    Some(match next {
        Next::Line { column: 1, .. } => {
            let (first, last) = (draft.lines.first()?.number?, draft.lines.last()?.number?);
            format!("Showing lines {first}-{last}{of_total}.")
        }
        Next::Line { offset, .. } => format!("Line {offset}{of_total} is cut."),
        Next::Pages { column: 1, .. } => "The answer is full.".into(),
        Next::Pages { .. } if kind == Kind::Xlsx => "This sheet is cut.".into(),
        Next::Pages { .. } if kind == Kind::Pptx => "This slide is cut.".into(),
        Next::Pages { .. } => "This page is cut.".into(),
    })
}

/// How to go on with an outline or a symbol.
pub(in crate::read) fn continuation(
    offset: u64,
    column: u64,
    kind: Kind,
    request: &ReadFile,
) -> String {
    how_to_go_on(&Next::Line { offset, column }, &Summary::default(), kind, request)
}

/// The sentence that names all the arguments that the next call needs, besides the file.
fn how_to_go_on(next: &Next, summary: &Summary, kind: Kind, request: &ReadFile) -> String {
    let mut arguments = Vec::new();
    if request.outline {
        arguments.push("outline=true".into());
    }
    if let Some(symbol) = &request.symbol {
        arguments.push(format!("symbol={symbol:?}"));
    }
    let (Next::Line { column, .. } | Next::Pages { column, .. }) = next;
    match next {
        Next::Line { offset, .. } => {
            arguments.push(format!("offset={offset}"));
            if let Some(pages) = &request.pages
                && summary.total_pages.is_some()
            {
                arguments.push(format!("pages={:?}", pages.trim()));
            }
        }
        Next::Pages { pages, .. } => arguments.push(format!("pages=\"{pages}\"")),
    }
    if *column > 1 {
        arguments.push(format!("column={column}"));
    }
    if request.is_raw() && !summary.is_rendered {
        arguments.push("format=\"raw\"".into());
    } else if kind == Kind::Pdf && !summary.is_rendered && !request.asks_for_definitions() {
        arguments.push("format=\"text\"".into());
    }
    if let Some(encoding) = &request.encoding
        && matches!(kind, Kind::Text | Kind::Notebook | Kind::Directory)
    {
        arguments.push(format!("encoding={:?}", encoding.trim()));
    }
    format!("To go on, use {}.", arguments.join(" and "))
}

fn about_escapes(lines: &[FileLine], kind: Kind) -> Option<String> {
    let mut escaped = EscapedLines::default();
    for line in lines.iter().filter(|line| matches!(escape(&line.text), Cow::Owned(_))) {
        let name = match (&line.path, line.number) {
            (Some(path), Some(number)) => format!("{}:{number}", short_path(path)),
            (None, Some(number)) => format!("line {number}"),
            (_, None) => "these lines".to_owned(),
        };
        escaped.add(name, &line.text);
    }
    escaped.note(if matches!(kind, Kind::Text | Kind::Directory) {
        Some("format=\"raw\"")
    } else {
        None
    })
}

fn about_image(image: &Image) -> Vec<String> {
    let (source, size) = (image.original_size, image.size);
    let whole = [0, 0, source.width, source.height].into();
    let shown = image.region.unwrap_or(whole);
    let region = match image.region {
        Some(it) => format!(", region [{}, {}, {}, {}]", it.x, it.y, it.width, it.height),
        None => String::new(),
    };
    let frame = if image.first_frame_only { ", first frame only" } else { "" };
    let mut notes = vec![format!(
        "Image of {}x{}{region}, returned at {}x{} as {}{frame}.",
        source.width, source.height, size.width, size.height, image.media_type
    )];
    let longest = f64::from(shown.width.max(shown.height));
    if f64::from(size.width.max(size.height)) < LEGIBLE_SCALE * longest {
        // A long screenshot is best read in strips of its whole width.
        let width = if shown.width <= 2 * SHARP_SIDE { shown.width.min(2000) } else { SHARP_SIDE };
        let height = shown.height.min(SHARP_SIDE * SHARP_SIDE / width.max(SHARP_SIDE));
        notes.push(format!(
            "It is scaled down far. To see a part sharply, use region=[x, y, width, height] in the \
             original's pixels, such as [{}, {}, {width}, {height}].",
            shown.x, shown.y
        ));
    }
    notes
}

fn omitted_images(kind: Kind, request: &ReadFile) -> &'static str {
    if request.budget.allows_images() {
        "An image is left out: it is too large for one answer."
    } else if kind == Kind::Image {
        "This is an image. It is not shown, as this host takes no images."
    } else {
        "Images are left out, as this host takes none."
    }
}

/// The line that follows the heading of a PDF page that has no text.
pub(in crate::read) fn blank_page(request: &ReadFile) -> &'static str {
    if request.budget.allows_images() {
        "[This page has no text. Use format=\"image\" to see it.]\n"
    } else {
        "[This page has no text. It may be a scan.]\n"
    }
}

/// Words what the reader had to say.
fn remarks(draft: &Draft<'_>, request: &ReadFile) -> Vec<String> {
    let quoted = |text: &str| shorten(&escape(text), MAX_QUOTED_BYTES).into_owned();
    let (mut notes, mut fonts, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    let mut sheets = None;
    for remark in &draft.remarks {
        match remark {
            Remark::MissingFont(name) => fonts.push(name.as_str()),
            Remark::LeftOut(what) => left_out.push(what.as_str()),
            Remark::LfsPointer => notes.push(LFS_POINTER.to_owned()),
            Remark::Note(text) => notes.push(quoted(text)),
            Remark::SheetNames(names) => {
                let shown = draft.sections_shown();
                if request.is_first_answer() && shown < names.len() && !request.outline {
                    sheets = Some(sheet_names(names));
                }
            }
            Remark::UndecodableContent => {
                notes.push(
                    "A font or an image could not be decoded, so something is absent.".into(),
                );
            }
            Remark::BinaryHead(head) => notes.extend(binary::note(head)),
            Remark::InvalidBytes(name) if draft.shows_replacement() => notes.push(format!(
                "Some bytes are not valid {name}, and are shown as U+FFFD. \
                 Set encoding (latin1, gbk, shift_jis, …) to decode them."
            )),
            _ => {}
        }
    }
    if !fonts.is_empty() {
        fonts.sort_unstable();
        notes.push(format!(
            "These fonts are missing, neither embedded nor installed, so their text may be absent \
             or look wrong: {}. Try format=\"text\".",
            quoted(&fonts.join(", "))
        ));
    }
    if !left_out.is_empty() {
        notes.insert(0, format!("Not shown: {}.", quoted(&left_out.join("; "))));
    }
    notes.extend(sheets);
    notes
}

/// The note that names a workbook's sheets. Its first answer has it, unless that shows them all.
pub(in crate::read) fn sheet_names(names: &[String]) -> String {
    let numbered = names.iter().zip(1..).map(|(name, number)| format!("{number} {name:?}"));
    format!("Sheets, which pages selects: {}.", numbered.collect::<Vec<_>>().join(", "))
}

/// The error of a PDF whose pages could not be rendered. Pages that are too heavy may still have text.
pub(in crate::read) fn failed_to_render(error: fossick_read::Error) -> fossick_read::Error {
    if error.kind() != fossick_read::ErrorKind::TooLarge {
        return error;
    }
    error.kind().because(format_args!("{error}. Try format=\"text\""))
}

/// The error of a file that could not be decoded, with another way to get at it if there is one.
pub(super) fn failed(error: Error, kind: Option<Kind>, request: &ReadFile) -> Error {
    let is_notebook = Kind::of_document_name(&request.path) == Some(Kind::Notebook);
    let advice = match (error.kind(), kind) {
        (ErrorKind::Unsupported, Some(Kind::Image)) => binary::IMAGE,
        (ErrorKind::Corrupt, None) if is_notebook => "To see its lines, use format=\"raw\"",
        _ => return error,
    };
    Error::new(error.kind(), format!("{error}. {advice}"))
}

/// The error of a read that has nothing to show. For a timeout, it says what may be quicker.
pub(in crate::read) fn unfinished(error: Error, kind: Option<Kind>, request: &ReadFile) -> Error {
    if error.kind() == ErrorKind::Cancelled {
        return Error::new(ErrorKind::Cancelled, "the read was cancelled");
    }
    if error.kind() != ErrorKind::Timeout {
        return error;
    }
    let advice = match kind {
        Some(Kind::Pdf) if request.renders_pages() => ". Try fewer pages, or format=\"text\"",
        Some(Kind::Pdf | Kind::Pptx | Kind::Xlsx) if request.offset != 1 => {
            ". Try pages instead of offset"
        }
        Some(Kind::Pdf | Kind::Pptx) => ". Try fewer pages",
        Some(Kind::Image) => ". The image is large or the machine is busy: try again",
        Some(Kind::Text) if request.offset != 1 => ". Try an offset nearer the start",
        _ => "",
    };
    Error::new(ErrorKind::Timeout, format!("the read did not finish in time{advice}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_on_a_timeout_fits_the_kind_of_file() {
        let timeout = Error::new(ErrorKind::Timeout, "");
        let message = |kind| unfinished(timeout.clone(), kind, &ReadFile::new("a")).to_string();
        assert!(message(Some(Kind::Pdf)).contains("fewer pages"));
        for kind in [Some(Kind::Image), Some(Kind::Text), Some(Kind::Docx), None] {
            assert!(!message(kind).contains("pages"));
        }
    }
}
