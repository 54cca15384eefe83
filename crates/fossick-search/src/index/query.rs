//! What a file's summary proves about one search.

use fossick_text::Encoding;

use super::Summary;
use super::filter::Probe;
use crate::pattern::Regex;

pub(crate) struct Query {
    /// `None` if no filter can rule out a match.
    probe: Option<Probe>,
    spans_lines: bool,
    counts_invalid_utf8: bool,
}

/// What searching a file would have come to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outcome {
    NoMatch { not_utf8: bool },
    Binary,
}

impl Query {
    /// `None` if the index can say nothing, because it has read the files in another encoding.
    pub(crate) fn new(regex: &Regex, is_inverted: bool, encoding: Encoding) -> Option<Self> {
        if encoding != Encoding::UTF_8 {
            return None;
        }
        Some(Self {
            probe: if is_inverted { None } else { Probe::new(&regex.literals) },
            spans_lines: regex.spans_lines,
            counts_invalid_utf8: regex.has_non_ascii,
        })
    }

    /// `None` if the file must be searched.
    #[inline]
    pub(crate) fn outcome(&self, summary: &Summary) -> Option<Outcome> {
        let Summary::Text { filter, not_utf8, is_huge } = summary else {
            return Some(Outcome::Binary);
        };
        // A multiline search must still report a file that is too large for it.
        if (*is_huge && self.spans_lines) || self.probe.as_ref()?.may_match(filter) {
            return None;
        }
        Some(Outcome::NoMatch { not_utf8: *not_utf8 && self.counts_invalid_utf8 })
    }

    /// Starts loading the memory that [`outcome`](Self::outcome) will read first.
    #[inline]
    pub(crate) fn prefetch(&self, summary: &Summary) {
        if let (Some(probe), Summary::Text { filter, .. }) = (&self.probe, summary) {
            probe.prefetch(filter);
        }
    }
}
