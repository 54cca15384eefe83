//! Decides which tools a query names. They rank above those that it only describes.

use super::index::Index;
use super::terms::{Term, letters_and_digits};
use super::tool::CatalogTool;
use super::words::is_identifier_shaped;

/// How surely a query names a tool, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameMatch {
    /// The query has the name among other words, as in `call list_tides for Dover`. A name that is
    /// a plain word, such as `search`, does not count.
    Mentioned = 1,
    /// The whole query is the name, but for punctuation, as in `list tides`.
    ExceptPunctuation,
    /// The whole query is the name, but for case, as in `LIST_TIDES`.
    ExceptCase,
    /// The whole query is the tool's own name, as in `list_tides`.
    Bare,
    /// The whole query is the tool's name with its server's, as in `harbour__list_tides`.
    Qualified,
}

/// The parts of a query that could be a tool's name.
pub(super) struct NameCandidates<'q> {
    whole: &'q str,
    whole_lower_case: String,
    whole_letters: String,
    /// The query's words that could each be a tool's name: in lower case, sorted and distinct.
    mentions: Vec<String>,
    /// The keys under which the catalog's index would have a tool that is called by the whole
    /// query, or by one of its words.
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

    /// The tools that the query names, each once: its position in `index`, and how surely it is
    /// named.
    pub(super) fn find_in(&self, index: &Index) -> Vec<(usize, NameMatch)> {
        let postings = self.terms.iter().flat_map(|&term| index.postings(term));
        let mut positions: Vec<_> = postings.map(|posting| posting.position as usize).collect();
        positions.sort_unstable();
        positions.dedup();
        positions
            .into_iter()
            .filter_map(|at| Some((at, self.match_tool(&index.tools[at])?)))
            .collect()
    }

    fn match_tool(&self, tool: &CatalogTool) -> Option<NameMatch> {
        if self.whole == tool.qualified_name.trim() {
            Some(NameMatch::Qualified)
        } else if self.whole == tool.name {
            Some(NameMatch::Bare)
        } else {
            self.match_loosely(&tool.name).max(self.match_loosely(&tool.qualified_name))
        }
    }

    fn match_loosely(&self, name: &str) -> Option<NameMatch> {
        let lower_case = name.to_lowercase();
        if lower_case == self.whole_lower_case {
            Some(NameMatch::ExceptCase)
        } else if !self.whole_letters.is_empty() && letters_and_digits(name) == self.whole_letters {
            Some(NameMatch::ExceptPunctuation)
        } else if self.mentions.binary_search(&lower_case).is_ok() && is_identifier_shaped(name) {
            Some(NameMatch::Mentioned)
        } else {
            None
        }
    }
}
