//! Answers a query: scores every tool, lifts those that it names, and keeps the best.

use std::cmp::Ordering;
use std::sync::Arc;

use super::bm25;
use super::document::Document;
use super::naming::NameCandidates;
use super::snapshot::Snapshot;
use super::terms::clip;
use super::tool::{CatalogTool, UnavailableServer};

/// About 700 words: room for a whole task, while a pasted file costs no more than that.
const MAX_QUERY_BYTES: usize = 4096;

/// The answer of [`Catalog::search`](crate::Catalog::search).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ToolSearch {
    /// The best tools, best first.
    pub hits: Vec<ToolHit>,
    /// How many registered tools are not in `hits`, whether or not they match.
    pub total_hidden_tools: usize,
    /// The servers that could not be searched, by name.
    pub unavailable: Vec<UnavailableServer>,
}

/// A tool that fits a query.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ToolHit {
    /// The tool, shared with the catalog.
    pub tool: Arc<CatalogTool>,
    /// Positive, and never above that of an earlier hit. Comparable only within one answer.
    pub score: f32,
}

type Scored<'s> = (f32, &'s Arc<Document>);

pub(super) fn search(snapshot: &Snapshot, query: &str, limit: usize) -> ToolSearch {
    let mut matches = matches(snapshot, clip(query.trim_start(), MAX_QUERY_BYTES));
    if limit < matches.len() {
        matches.select_nth_unstable_by(limit, best_first);
        matches.truncate(limit);
    }
    matches.sort_unstable_by(best_first);

    let hit = |(score, document): Scored<'_>| ToolHit { tool: Arc::clone(&document.tool), score };
    ToolSearch {
        total_hidden_tools: snapshot.tool_count() - matches.len(),
        hits: matches.into_iter().map(hit).collect(),
        unavailable: snapshot.unavailable().collect(),
    }
}

fn matches<'s>(snapshot: &'s Snapshot, query: &str) -> Vec<Scored<'s>> {
    let names = NameCandidates::new(query);
    let scores = bm25::score(snapshot, query);
    // Each grade of naming is worth more than any BM25 score, so the score alone gives the order.
    let grade = 1.0 + scores.iter().flatten().copied().fold(0.0, f32::max);

    let mut matches = Vec::new();
    for (segment, mut scores) in snapshot.segments().iter().zip(scores) {
        for (position, naming) in names.named_in(segment) {
            scores[position] += grade * f32::from(naming as u8);
        }
        let scored = scores.into_iter().zip(segment.documents());
        matches.extend(scored.filter(|&(score, _)| score > 0.0));
    }
    matches
}

fn best_first((a_score, a): &Scored<'_>, (b_score, b): &Scored<'_>) -> Ordering {
    b_score.total_cmp(a_score).then_with(|| a.tool.sort_key().cmp(&b.tool.sort_key()))
}
