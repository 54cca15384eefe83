//! What `read_file` tells a model besides the file's lines.

use std::borrow::Cow;

use fossick_read::{Image, Kind, Remark};
use fossick_search::{End, Error, ErrorKind};

use super::draft::Draft;
use super::event::{Next, Outcome};
use super::{FileLine, ReadFile, unused};
use crate::text::{EscapedLines, counted, escape, shorten};

/// Below this scale, ordinary text in a screenshot can no longer be read.
const LEGIBLE_SCALE: f64 = 0.6;
/// A region with sides of this length is returned unscaled.
const SHARP_SIDE: u32 = 1024;
/// The most of one list or remark from a file, so that the other notes have room.
const MAX_QUOTED_BYTES: usize = 400;

/// The notes of an answer, the most needed first.
pub(super) fn all(draft: &Draft, kind: Kind, end: End, request: &ReadFile) -> Vec<String> {
    let mut notes = Vec::new();
    match &draft.outcome {
        Some(Outcome { own_notes: Some(own), .. }) => notes.extend_from_slice(own),
        Some(outcome) => {
            notes.extend(ending(draft, outcome, kind, request));
            if draft.is_counting {
                notes.push("There was no time to count the rest.".into());
            }
        }
        None => {
            let why = if end == End::Timeout { "timed out" } else { "was cancelled" };
            notes.push(format!("The read {why}. This is only what was finished by then."));
        }
    }
    if let (Kind::Image, Some(image)) = (kind, &draft.last_image) {
        notes.extend(about_image(image));
    }
    if draft.outcome.as_ref().is_some_and(|outcome| outcome.omitted_images) {
        notes.push(omitted_images(kind, request).into());
    }
    if draft.is_folded {
        notes.push("Long base64 data is folded. To see it, use format=\"raw\".".into());
    }
    if !request.raw {
        notes.extend(about_escapes(&draft.lines, kind));
    }
    notes.extend(unused::notes(draft, kind, request));
    notes.extend(remarks(draft, request));
    notes.extend(draft.outcome.as_ref().and_then(|outcome| outcome.short_outline.clone()));
    notes
}

/// Why the answer has no lines, or how to go on.
fn ending(draft: &Draft, outcome: &Outcome, kind: Kind, request: &ReadFile) -> Option<String> {
    Some(match &outcome.next {
        Some(next) => {
            let go_on = how_to_go_on(next, outcome, kind, request);
            format!("{} {go_on}", where_it_ends(next, draft, outcome, kind)?)
        }
        None if kind == Kind::Binary => {
            "This is a binary file, of no format that can be shown.".into()
        }
        None if kind == Kind::Image || !draft.lines.is_empty() => return None,
        None => match outcome.total_lines {
            Some(0) if kind == Kind::Text => "The file is empty.".into(),
            Some(0) => "The document has no text.".into(),
            Some(total) => {
                let total = counted(total, "line");
                format!("The file has {total}; offset {} is past the end.", request.offset)
            }
            None => format!(
                "These pages end at line {} of the document; offset {} is past them.",
                outcome.selected_lines.last()?.end - 1,
                request.offset
            ),
        },
    })
}

fn where_it_ends(next: &Next, draft: &Draft, outcome: &Outcome, kind: Kind) -> Option<String> {
    let of_total = outcome.total_lines.map_or(String::new(), |total| format!(" of {total}"));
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
pub(super) fn continuation(offset: u64, column: u64, kind: Kind, request: &ReadFile) -> String {
    how_to_go_on(&Next::Line { offset, column }, &Outcome::default(), kind, request)
}

/// Names all that the next call needs besides the file's name.
fn how_to_go_on(next: &Next, outcome: &Outcome, kind: Kind, request: &ReadFile) -> String {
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
                && outcome.total_pages.is_some()
            {
                arguments.push(format!("pages={:?}", pages.trim()));
            }
        }
        Next::Pages { pages, .. } => arguments.push(format!("pages=\"{pages}\"")),
    }
    if *column > 1 {
        arguments.push(format!("column={column}"));
    }
    if request.raw && !outcome.is_rendered {
        arguments.push("format=\"raw\"".into());
    } else if kind == Kind::Pdf && !outcome.is_rendered && !request.asks_for_definitions() {
        arguments.push("format=\"text\"".into());
    }
    if let Some(encoding) = &request.encoding
        && matches!(kind, Kind::Text | Kind::Notebook)
    {
        arguments.push(format!("encoding={:?}", encoding.trim()));
    }
    format!("To go on, use {}.", arguments.join(" and "))
}

fn about_escapes(lines: &[FileLine], kind: Kind) -> Option<String> {
    let mut escaped = EscapedLines::default();
    for line in lines.iter().filter(|line| matches!(escape(&line.text), Cow::Owned(_))) {
        let name = line.number.map_or("these lines".to_owned(), |number| format!("line {number}"));
        escaped.add(name, &line.text);
    }
    escaped.note(if kind == Kind::Text { Some("format=\"raw\"") } else { None })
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
pub(super) fn blank_page(request: &ReadFile) -> &'static str {
    if request.budget.allows_images() {
        "[This page has no text. Use format=\"image\" to see it.]\n"
    } else {
        "[This page has no text. It may be a scan.]\n"
    }
}

/// Words what the reader had to say.
fn remarks(draft: &Draft, request: &ReadFile) -> Vec<String> {
    let quoted = |text: &str| shorten(&escape(text), MAX_QUOTED_BYTES).into_owned();
    let (mut notes, mut fonts, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    let mut sheets = None;
    let shows_replacement =
        || draft.lines.iter().any(|line| line.text.contains(char::REPLACEMENT_CHARACTER));
    for remark in &draft.remarks {
        match remark {
            Remark::MissingFont(name) => fonts.push(name.as_str()),
            Remark::LeftOut(what) => left_out.push(what.as_str()),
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
            Remark::ProbableEncoding(name) => notes.push(format!(
                "It may be text with no BOM: try encoding=\"{}\".",
                name.to_ascii_lowercase()
            )),
            Remark::InvalidBytes(name) if shows_replacement() => notes.push(format!(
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

/// A workbook's first answer names its sheets, unless it shows them all.
pub(super) fn sheet_names(names: &[String]) -> String {
    let numbered = names.iter().zip(1..).map(|(name, number)| format!("{number} {name:?}"));
    format!("Sheets, which pages selects: {}.", numbered.collect::<Vec<_>>().join(", "))
}

/// The error of a read that ended with nothing to show.
pub(super) fn unfinished(kind: Option<Kind>, end: End, request: &ReadFile) -> Error {
    if end != End::Timeout {
        return Error::new(ErrorKind::Cancelled, "the read was cancelled");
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
        let message = |kind| unfinished(kind, End::Timeout, &ReadFile::new("a")).to_string();
        assert!(message(Some(Kind::Pdf)).contains("fewer pages"));
        for kind in [Some(Kind::Image), Some(Kind::Text), Some(Kind::Docx), None] {
            assert!(!message(kind).contains("pages"));
        }
    }
}
