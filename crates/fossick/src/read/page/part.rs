//! What the select step gives to the page.

use std::borrow::Cow;
use std::sync::Arc;

use fossick_read::Section;
use fossick_text::{count_line_ends, line_end_after};

use crate::read::select::Pages;

/// A piece of the selected text, or a mark between two of its sections.
pub(in crate::read) enum Part<'t> {
    SectionStart(SectionStart),
    /// Text that starts in the line `first`. It may start or end in the middle of a line.
    Lines {
        first: u64,
        text: Cow<'t, str>,
    },
    /// The end of a section. A blank one has no line but its heading.
    SectionEnd {
        is_blank: bool,
    },
}

/// The start of a page, a slide, a sheet or a cell.
pub(in crate::read) struct SectionStart {
    pub(in crate::read) section: Arc<Section>,
    /// The number of the section's first line, which is its heading.
    pub(in crate::read) heading_line: u64,
    /// Set if the section moves to the next answer as a whole when it does not fit.
    pub(in crate::read) whole: Option<WholeSection>,
}

/// How to show a section that is kept whole. The next answer then goes on by `pages`.
pub(in crate::read) struct WholeSection {
    /// This section and the selected ones after it.
    pub(in crate::read) rest: Pages,
    /// Whether the section's lines are shown with numbers.
    pub(in crate::read) is_numbered: bool,
    /// Whether the section is a PDF page that comes as an image.
    pub(in crate::read) is_rendered: bool,
}

impl Part<'_> {
    /// This part without its text before `line`.
    pub(in crate::read) fn starting_at(self, line: u64) -> Self {
        let Self::Lines { first, text } = &self else { return self };
        if line <= *first {
            return self;
        }
        // Counting is far faster than finding, and most pieces end before the line.
        let mut rest = "";
        if count_line_ends(text.as_bytes()) >= line - first
            && let Some(start) = line_end_after(text.as_bytes(), (line - first) as usize)
        {
            rest = &text[start..];
        }
        Self::Lines { first: line, text: rest.to_owned().into() }
    }

    pub(in crate::read) fn into_owned(self) -> Part<'static> {
        match self {
            Self::SectionStart(start) => Part::SectionStart(start),
            Self::Lines { first, text } => Part::Lines { first, text: text.into_owned().into() },
            Self::SectionEnd { is_blank } => Part::SectionEnd { is_blank },
        }
    }

    /// About how much memory the part takes when it is kept.
    pub(in crate::read) fn bytes(&self) -> usize {
        size_of::<Self>() + if let Self::Lines { text, .. } = self { text.len() } else { 0 }
    }
}
