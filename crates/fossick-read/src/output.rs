//! The kinds of file, and the images that a read gives.

use std::path::Path;

use crate::Region;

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
    /// A directory. No reader gives this: it is for a caller that lists one.
    Directory,
}

impl Kind {
    /// The kind of document that a name's extension stands for. Reading goes by the bytes instead.
    pub fn of_document_name(name: &Path) -> Option<Self> {
        const EXTENSIONS: [(&str, Kind); 13] = [
            ("pdf", Kind::Pdf),
            ("ipynb", Kind::Notebook),
            ("docx", Kind::Docx),
            ("docm", Kind::Docx),
            ("dotx", Kind::Docx),
            ("xlsx", Kind::Xlsx),
            ("xlsm", Kind::Xlsx),
            ("xltx", Kind::Xlsx),
            ("xltm", Kind::Xlsx),
            ("pptx", Kind::Pptx),
            ("pptm", Kind::Pptx),
            ("ppsx", Kind::Pptx),
            ("potx", Kind::Pptx),
        ];
        let extension = name.extension()?;
        let (_, kind) = EXTENSIONS.iter().find(|(it, _)| extension.eq_ignore_ascii_case(it))?;
        Some(*kind)
    }

    /// Whether such a file has a text form that differs from its bytes.
    pub fn is_document(self) -> bool {
        !matches!(self, Self::Text | Self::Binary | Self::Image | Self::Directory)
    }

    /// Whether such a file is read as lines: plain text, or a document.
    pub fn has_lines(self) -> bool {
        self == Self::Text || self.is_document()
    }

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
            Self::Directory => "directory",
        }
    }
}

/// An image within the limits that models accept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// `image/png`, `image/jpeg` or `image/webp`.
    pub media_type: &'static str,
    /// The encoded file, not yet in base64.
    pub data: Vec<u8>,
    /// Its size.
    pub size: Size,
    /// The size of the source once upright; for a PDF page, in points.
    pub original_size: Size,
    /// The source is an animation or a TIFF of several pages, and this is its first picture.
    pub first_frame_only: bool,
    /// The part of the source that this shows, if one was asked for. It lies within the source.
    pub region: Option<Region>,
}

/// A size in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}
