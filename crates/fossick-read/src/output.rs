//! What a read gives: parts while it runs, and an outcome at its end.

/// The kind of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Plain text.
    Text,
    /// Neither text nor a known format. Nothing of it is shown.
    Binary,
    /// PNG, JPEG, GIF, WebP, BMP or TIFF.
    Image,
    /// A PDF.
    Pdf,
    /// A Word document.
    Docx,
    /// A PowerPoint presentation.
    Pptx,
    /// An Excel workbook.
    Xlsx,
    /// A Jupyter notebook.
    Notebook,
}

impl Kind {
    /// A stable word, such as `notebook`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Binary => "binary",
            Self::Image => "image",
            Self::Pdf => "pdf",
            Self::Docx => "docx",
            Self::Pptx => "pptx",
            Self::Xlsx => "xlsx",
            Self::Notebook => "notebook",
        }
    }
}

/// A finished piece of the result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The kind of file. It comes once, before any other part.
    Start(Kind),
    /// One or more lines, each as `N→line\n`.
    Lines(String),
    /// A page of a PDF.
    Page(Page),
    /// All that is known so far to be absent from a PDF's pages. It comes before the page that
    /// it concerns, and replaces an earlier one.
    Gaps(Gaps),
    /// An image file, or the notebook output that the line before stands for.
    Image(Image),
}

impl Part {
    /// This part's share of the body. The texts of all parts, in order, are the whole body.
    pub fn text(&self) -> &str {
        match self {
            Self::Lines(text) | Self::Page(Page { text, .. }) => text,
            Self::Start(_) | Self::Gaps(_) | Self::Image(_) => "",
        }
    }
}

/// A page of a PDF.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page {
    /// Its number, from 1.
    pub number: usize,
    /// The line `--- Page 3 of 15 ---`, then the page's text if text was asked for.
    pub text: String,
    /// The rendered page, if images were asked for.
    pub image: Option<Image>,
    /// Text was asked for and the page has none that can be extracted, as in a scan.
    pub no_text: bool,
}

/// What could not be shown of a PDF's pages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gaps {
    /// Fonts that are neither in the PDF nor on this system, sorted. Their text is rendered in a
    /// stand-in if it is Latin, and is otherwise absent.
    pub missing_fonts: Vec<String>,
    /// A font or an image could not be decoded.
    pub undecodable_content: bool,
}

/// The rest of a selection of PDF pages, in the terms of a [`Request`](crate::Request).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NextPages {
    /// The pages that were not shown whole.
    pub pages: crate::Pages,
    /// The character of the first, from 1. Above 1 only when that page alone filled the answer.
    pub column: u64,
}

/// An image within the limits that models accept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// `image/png`, `image/jpeg`, `image/gif` or `image/webp`.
    pub media_type: &'static str,
    /// The encoded file, not yet in base64.
    pub data: Vec<u8>,
    /// Its size.
    pub size: Size,
    /// The size of the source once upright; for a PDF page, in points.
    pub original_size: Size,
    /// The source is an animation or a TIFF of several pages, and this is its first picture.
    pub first_frame_only: bool,
}

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// A place in a file's lines, in the terms of a [`Request`](crate::Request).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line, from 1.
    pub offset: u64,
    /// The character, from 1. Above 1 only when a very long line was cut.
    pub column: u64,
}

/// What is known once a read has finished.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The kind of file.
    pub kind: Kind,
    /// The numbers of the lines shown. If there are none, either the file is empty
    /// (`total_lines` is `Some(0)`), or the offset is past its end, or its kind has no lines.
    pub lines: Option<std::ops::RangeInclusive<u64>>,
    /// Where to go on, if there is more.
    pub next: Option<Position>,
    /// The number of lines, unless counting them would have meant reading much further.
    pub total_lines: Option<u64>,
    /// The number of PDF pages or slides.
    pub total_pages: Option<usize>,
    /// The name of the encoding, if what is shown had bytes that are not valid in it. They are
    /// shown as U+FFFD.
    pub invalid_in_encoding: Option<&'static str>,
    /// Where to go on, if a PDF's text filled the answer.
    pub next_pages: Option<NextPages>,
}

impl Outcome {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            lines: None,
            next: None,
            total_lines: None,
            total_pages: None,
            invalid_in_encoding: None,
            next_pages: None,
        }
    }
}
