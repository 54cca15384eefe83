//! `read_file`: the engine opens the file, `fossick-read` reads it on a worker, and this words it.

use std::path::PathBuf;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fossick_read::{Gaps, Kind, NextPages, Outcome, Part, PdfFormat, Request, chunks};
use fossick_search::{CancelToken, End, Engine, Error, ErrorKind};

use crate::text::{counted, escape, shorten};

/// Which file to read, and which part. A field that does not apply to its kind has no effect.
#[derive(Clone, Debug)]
pub struct ReadFile {
    /// Relative to the root, or absolute.
    pub path: PathBuf,
    /// The first line, from 1. A negative one counts from the end.
    pub offset: i64,
    /// How many lines. The default, and the most, is 1,000.
    pub limit: u64,
    /// The first character of the first line, or of the first PDF page's text, from 1.
    pub column: u64,
    /// PDF pages or slides, such as `3`, `1-5`, `10-` or `1,4-6`. Default: all.
    pub pages: Option<String>,
    /// What to make of PDF pages. Default: images.
    pub format: PdfFormat,
    /// A WHATWG label such as `gbk`, for text with no BOM. Default: UTF-8.
    pub encoding: Option<String>,
    /// Replaces the engine's timeout.
    pub timeout: Option<Duration>,
    /// Lets another thread end the call.
    pub cancel: Option<CancelToken>,
}

/// What was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileContent {
    /// The kind of file, by its first bytes.
    pub kind: Kind,
    /// `N→line` for each line, or a PDF's pages; then any notes, in square brackets.
    pub text: String,
    /// The image, the rendered pages, or a notebook's plots.
    pub images: Vec<Image>,
    /// How the read ended. After a timeout or a cancellation, whole lines and pages are kept.
    pub end: End,
    /// How many lines are shown.
    pub lines_read: usize,
    /// How many PDF pages are shown.
    pub pages_read: usize,
    /// The `offset` to go on from, if there are more lines.
    pub next_offset: Option<u64>,
    /// The `column` to go on from, if a very long line or PDF page was cut.
    pub next_column: Option<u64>,
    /// The `pages` to go on with, if a PDF's text filled the answer.
    pub next_pages: Option<String>,
    /// How many lines there are, unless counting them would have meant reading much further.
    pub total_lines: Option<u64>,
    /// How many PDF pages or slides there are.
    pub total_pages: Option<usize>,
}

/// An image that models accept.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Image {
    /// Such as `image/png`.
    pub media_type: String,
    /// The encoded image, in base64.
    pub data: String,
}

impl ReadFile {
    /// A read of the start of `path`.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let Request { offset, limit, column, format, .. } = Request::default();
        let (pages, encoding, timeout, cancel) = Default::default();
        Self { path: path.into(), offset, limit, column, pages, format, encoding, timeout, cancel }
    }
}

/// Reads text, an image, a PDF, an office file or a notebook, under the engine's policy.
///
/// ```
/// use fossick::{Engine, ReadFile, read_file};
///
/// let engine = Engine::new(env!("CARGO_MANIFEST_DIR"))?;
/// let content = read_file(&engine, &ReadFile { limit: 1, ..ReadFile::new("src/lib.rs") })?;
/// assert!(content.text.starts_with("1→//! A coding agent's"));
/// assert_eq!(content.next_offset, Some(2));
/// # Ok::<(), fossick::Error>(())
/// ```
pub fn read_file(engine: &Engine, request: &ReadFile) -> Result<FileContent, Error> {
    read_file_streaming(engine, request, |_| {})
}

/// [`read_file`], which also gives the text to `on_text` as it is read, on this thread.
///
/// The chunks are at most 4 KiB, end on character boundaries and, unless the read fails, add up to
/// the final text.
pub fn read_file_streaming(
    engine: &Engine,
    request: &ReadFile,
    mut on_text: impl FnMut(&str),
) -> Result<FileContent, Error> {
    let mut options = Request::default();
    (options.offset, options.limit, options.column) =
        (request.offset, request.limit, request.column);
    options.pages = request.pages.as_deref().map(str::parse).transpose().map_err(convert)?;
    (options.format, options.encoding) = (request.format, request.encoding.clone());
    options.threads = engine.threads();
    let work = move |file, context: &fossick_search::FileContext<Event>| {
        let emit = &mut |part| context.send(Event::Part(part));
        let outcome =
            fossick_read::read(file, context.path(), &options, &|| context.should_stop(), emit);
        outcome.map(|outcome| context.send(Event::Done(outcome))).map_err(convert)
    };
    let mut draft = Draft::default();
    let receive = |event| draft.take(event, &mut on_text);
    let end =
        engine.with_file(&request.path, request.timeout, request.cancel.clone(), work, receive)?;
    draft.finish(request, end, &mut on_text)
}

enum Event {
    Part(Part),
    Done(Outcome),
}

#[derive(Default)]
struct Draft {
    kind: Option<Kind>,
    text: String,
    /// A line end is written only when more follows, since a chunk cannot be taken back.
    owes_line_end: bool,
    images: Vec<Image>,
    lines: usize,
    pages: usize,
    gaps: Gaps,
    outcome: Option<Outcome>,
}

impl Draft {
    fn write(&mut self, lines: &str, on_text: &mut impl FnMut(&str)) {
        let from = self.text.len();
        self.text.extend(self.owes_line_end.then_some('\n'));
        self.text.push_str(lines.strip_suffix('\n').unwrap_or(lines));
        self.owes_line_end = true;
        chunks(&self.text[from..]).for_each(on_text);
    }

    fn take(&mut self, event: Event, on_text: &mut impl FnMut(&str)) {
        let part = match event {
            Event::Part(part) => part,
            Event::Done(outcome) => return self.outcome = Some(outcome),
        };
        if !part.text().is_empty() {
            self.write(part.text(), on_text);
        }
        self.pages += usize::from(matches!(part, Part::Page(_)));
        let image = match part {
            Part::Lines(lines) => return self.lines += lines.lines().count(),
            Part::Start(kind) => return self.kind = Some(kind),
            Part::Gaps(gaps) => return self.gaps = gaps,
            Part::Page(page) if page.no_text => {
                return self
                    .write("[This page has no text. Use format=\"image\" to see it.]", on_text);
            }
            Part::Page(page) => page.image,
            Part::Image(image) => Some(image),
            _ => None,
        };
        let Some(image) = image else { return };
        if self.kind == Some(Kind::Image) {
            let (from, to) = (image.original_size, image.size);
            let frame = if image.first_frame_only { ", first frame only" } else { "" };
            let sizes =
                format!("{}x{}, returned at {}x{}", from.width, from.height, to.width, to.height);
            self.write(&format!("[Image of {sizes} as {}{frame}.]", image.media_type), on_text);
        }
        let data = BASE64_STANDARD.encode(&image.data);
        self.images.push(Image { media_type: image.media_type.into(), data });
    }

    fn finish(
        mut self,
        request: &ReadFile,
        end: End,
        on_text: &mut impl FnMut(&str),
    ) -> Result<FileContent, Error> {
        let outcome = self.outcome.take();
        let (kind, end, mut notes) = match (&outcome, self.kind.filter(|_| !self.text.is_empty())) {
            (Some(outcome), _) => {
                let has_more = outcome.next.is_some() || outcome.next_pages.is_some();
                let end = if has_more { End::Limit } else { End::Complete };
                (outcome.kind, end, notes(outcome, request))
            }
            (None, Some(kind)) => {
                let why = if end == End::Timeout { "timed out" } else { "was cancelled" };
                (
                    kind,
                    end,
                    vec![format!("The read {why}. This is only what was finished by then.")],
                )
            }
            (None, None) if end == End::Timeout => {
                let message = "the read did not finish in time. For a PDF, try fewer pages";
                return Err(Error::new(ErrorKind::Timeout, message));
            }
            (None, None) => return Err(Error::new(ErrorKind::Cancelled, "the read was cancelled")),
        };
        notes.extend(notes_on_gaps(&self.gaps));
        if !notes.is_empty() && !self.text.is_empty() {
            self.write("", on_text);
        }
        notes.iter().for_each(|note| self.write(&format!("[{note}]"), on_text));
        let next = outcome.as_ref().and_then(|outcome| outcome.next);
        let next_pages = outcome.as_ref().and_then(|outcome| outcome.next_pages.as_ref());
        let next_column = next.map(|next| next.column).or(next_pages.map(|next| next.column));
        Ok(FileContent {
            kind,
            text: self.text,
            images: self.images,
            end,
            lines_read: self.lines,
            pages_read: self.pages,
            next_offset: next.map(|next| next.offset),
            next_column: next_column.filter(|&column| column > 1),
            next_pages: next_pages.map(|next| next.pages.to_string()),
            total_lines: outcome.as_ref().and_then(|outcome| outcome.total_lines),
            total_pages: outcome.and_then(|outcome| outcome.total_pages),
        })
    }
}

fn notes(outcome: &Outcome, request: &ReadFile) -> Vec<String> {
    let mut notes = Vec::new();
    let of_total = outcome.total_lines.map_or(String::new(), |total| format!(" of {total}"));
    match (&outcome.lines, outcome.next, outcome.total_lines) {
        _ if outcome.kind == Kind::Binary => notes.push(
            "This is a binary file, of no format that can be shown. \
             If it is UTF-16 text with no BOM, use encoding=\"utf-16le\"."
                .to_owned(),
        ),
        (_, Some(next), _) if next.column > 1 => notes.push(format!(
            "Line {0}{of_total} is cut. To go on, use offset={0} and column={1}.",
            next.offset, next.column
        )),
        (Some(lines), Some(next), _) => notes.push(format!(
            "Showing lines {}-{}{of_total}. To go on, use offset={}.",
            lines.start(),
            lines.end(),
            next.offset
        )),
        (None, _, Some(0)) if outcome.kind == Kind::Text => notes.push("The file is empty.".into()),
        (None, _, Some(0)) => notes.push("The document has no text.".into()),
        (None, _, Some(total)) => {
            let total = counted(total, "line");
            notes.push(format!("The file has {total}; offset {} is past the end.", request.offset));
        }
        _ => {}
    }
    if let Some(NextPages { pages, column }) = &outcome.next_pages {
        notes.push(match column {
            1 => format!("The answer is full. To go on, use pages=\"{pages}\"."),
            _ => format!("This page is cut. To go on, use pages=\"{pages}\" and column={column}."),
        });
    }
    if let Some(encoding) = outcome.invalid_in_encoding {
        notes.push(format!(
            "Some bytes are not valid {encoding}, and are shown as U+FFFD. \
             Set encoding (latin1, gbk, shift_jis, …) to decode them."
        ));
    }
    notes
}

fn notes_on_gaps(gaps: &Gaps) -> Vec<String> {
    let mut notes = Vec::new();
    if !gaps.missing_fonts.is_empty() {
        notes.push(format!(
            "These fonts are missing, neither embedded nor installed, so their text may be absent \
             or look wrong: {}. Try format=\"text\".",
            shorten(&escape(&gaps.missing_fonts.join(", ")), 400)
        ));
    }
    if gaps.undecodable_content {
        notes.push("A font or an image could not be decoded, so something is absent.".into());
    }
    notes
}

fn convert(error: fossick_read::Error) -> Error {
    use fossick_read::ErrorKind as Read;
    let kind = match error.kind() {
        Read::Corrupt => ErrorKind::Corrupt,
        Read::TooLarge => ErrorKind::TooLarge,
        Read::Encrypted => ErrorKind::Encrypted,
        Read::Unsupported => ErrorKind::Unsupported,
        Read::InvalidArgument => ErrorKind::InvalidArgument,
        Read::Stopped => ErrorKind::Cancelled,
        _ => ErrorKind::Unreadable,
    };
    Error::new(kind, error.to_string())
}
