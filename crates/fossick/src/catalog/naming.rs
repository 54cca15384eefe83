//! Decides which tools a query names. They outrank all that it merely describes.

use super::segment::Segment;
use super::terms::{Term, letters_and_digits};
use super::tool::CatalogTool;
use super::words::is_identifier_shaped;

/// How surely a query names a tool, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Naming {
    /// `call list_tides for Dover`. A plain name such as `search` does not count here.
    Mentioned = 1,
    /// The whole query, but for punctuation: `list tides`.
    Respelled,
    /// The whole query, but for case: `LIST_TIDES`.
    Recased,
    /// The whole query: `list_tides`.
    Bare,
    /// The whole query: `harbour__list_tides`.
    Qualified,
}

/// The parts of a query that could be a tool's name.
pub(super) struct NameCandidates<'q> {
    whole: &'q str,
    whole_lower_case: String,
    whole_letters: String,
    /// Lower-cased, sorted and distinct.
    mentions: Vec<String>,
    terms: Vec<Term>,
}

impl<'q> NameCandidates<'q> {
    pub(super) fn new(query: &'q str) -> Self {
        let whole = query.trim();
        let whole_lower_case = whole.to_lowercase();
        // MCP's names are ASCII, and Chinese or Japanese prose touches them without a space.
        let mut mentions: Vec<_> = whole_lower_case
            .split(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c))
            .map(|token| token.trim_matches(['-', '.']))
            .filter(|token| !token.is_empty())
            .map(str::to_owned)
            .collect();
        mentions.sort_unstable();
        mentions.dedup();

        let names = mentions.iter().map(String::as_str).chain([whole]);
        let mut terms: Vec<_> = names.map(Term::of_name).collect();
        terms.sort_unstable();
        terms.dedup();
        Self { whole, whole_lower_case, whole_letters: letters_and_digits(whole), mentions, terms }
    }

    /// The positions of the named tools in `segment`, each once.
    pub(super) fn named_in(&self, segment: &Segment) -> Vec<(usize, Naming)> {
        let postings = self.terms.iter().flat_map(|&term| segment.postings(term));
        let mut positions: Vec<_> = postings.map(|posting| posting.position as usize).collect();
        positions.sort_unstable();
        positions.dedup();
        positions
            .into_iter()
            .filter_map(|at| Some((at, self.naming(&segment.documents()[at].tool)?)))
            .collect()
    }

    fn naming(&self, tool: &CatalogTool) -> Option<Naming> {
        if self.whole == tool.qualified_name.trim() {
            Some(Naming::Qualified)
        } else if self.whole == tool.name {
            Some(Naming::Bare)
        } else {
            self.loose_naming(&tool.name).max(self.loose_naming(&tool.qualified_name))
        }
    }

    fn loose_naming(&self, name: &str) -> Option<Naming> {
        let lower_case = name.to_lowercase();
        if lower_case == self.whole_lower_case {
            Some(Naming::Recased)
        } else if !self.whole_letters.is_empty() && letters_and_digits(name) == self.whole_letters {
            Some(Naming::Respelled)
        } else if self.mentions.binary_search(&lower_case).is_ok() && is_identifier_shaped(name) {
            Some(Naming::Mentioned)
        } else {
            None
        }
    }
}
