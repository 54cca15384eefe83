//! Answers a query: scores every tool, raises those that it names, and keeps the best.

use std::cmp::Ordering;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::bm25;
use super::index::Index;
use super::name_match::NameCandidates;
use super::resolve::{ResolveError, find, resolve};
use super::snapshot::Snapshot;
use super::terms::clip;
use super::tool::{CatalogTool, UnavailableServer};

/// How much of a query is read: about 700 words. That is room for a whole task, while a pasted file
/// costs no more.
const MAX_QUERY_BYTES: usize = 4096;
/// For how many unknown names of a `select:` query similar names are suggested. An answer has no
/// room for more.
const MISSES_WITH_NEAR_NAMES: usize = 5;

/// The answer of [`Catalog::search`](crate::Catalog::search).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ToolSearch {
    /// The tools that fit the query best, best first.
    pub hits: Vec<ToolHit>,
    /// How many registered tools are not in `hits`, whether or not they match.
    pub total_hidden_tools: usize,
    /// The servers whose tools could not be searched, sorted by name. The serde form is a map
    /// from each name to its reason.
    #[serde(serialize_with = "reasons_by_server")]
    pub unavailable: Vec<UnavailableServer>,
}

/// A tool that fits a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ToolHit {
    /// The tool's definition, which the catalog shares.
    pub tool: Arc<CatalogTool>,
    /// How well the tool fits the query. A score is positive, never above that of an earlier hit,
    /// and comparable only within one answer.
    pub score: f32,
}

fn reasons_by_server<S: Serializer>(
    servers: &[UnavailableServer],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(servers.iter().map(|it| (&it.server, &it.reason)))
}

type Scored<'s> = (f32, &'s Arc<CatalogTool>);

pub(super) fn search(snapshot: &Snapshot, query: &str, limit: usize) -> ToolSearch {
    let index = snapshot.index();
    let mut matches = matches(index, clip(query.trim_start(), MAX_QUERY_BYTES));
    if limit < matches.len() {
        matches.select_nth_unstable_by(limit, best_first);
        matches.truncate(limit);
    }
    matches.sort_unstable_by(best_first);

    let hit = |(score, tool): Scored<'_>| ToolHit { tool: Arc::clone(tool), score };
    ToolSearch {
        total_hidden_tools: index.tools.len() - matches.len(),
        hits: matches.into_iter().map(hit).collect(),
        unavailable: snapshot.unavailable().collect(),
    }
}

pub(super) fn select<'n>(
    snapshot: &Snapshot,
    names: &[&'n str],
) -> (ToolSearch, Vec<(&'n str, ResolveError)>) {
    let (mut hits, mut misses) = (Vec::<ToolHit>::new(), Vec::new());
    for &name in names {
        let look_up = if misses.len() < MISSES_WITH_NEAR_NAMES { resolve } else { find };
        let tools = match look_up(snapshot, name) {
            Ok(tool) => vec![tool],
            Err(ResolveError::Ambiguous { candidates }) => candidates,
            Err(error) => {
                misses.push((name, error));
                continue;
            }
        };
        for tool in tools {
            if !hits.iter().any(|hit| Arc::ptr_eq(&hit.tool, &tool)) {
                hits.push(ToolHit { tool, score: 1.0 });
            }
        }
    }
    let total_hidden_tools = snapshot.documents().count() - hits.len();
    (ToolSearch { hits, total_hidden_tools, unavailable: snapshot.unavailable().collect() }, misses)
}

fn matches<'i>(index: &'i Index, query: &str) -> Vec<Scored<'i>> {
    let mut scores = bm25::score(index, query);
    // Each level of name match adds more than any BM25 score, so the score alone gives the order.
    let bonus_per_level = 1.0 + scores.iter().copied().fold(0.0, f32::max);
    for (position, level) in NameCandidates::new(query).find_in(index) {
        scores[position] += bonus_per_level * f32::from(level as u8);
    }
    scores.into_iter().zip(&index.tools).filter(|&(score, _)| score > 0.0).collect()
}

fn best_first((a_score, a): &Scored<'_>, (b_score, b): &Scored<'_>) -> Ordering {
    b_score.total_cmp(a_score).then_with(|| a.sort_key().cmp(&b.sort_key()))
}
