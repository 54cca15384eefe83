//! Finds the one tool that a name stands for, or says why there is none.
//!
//! A name is never split at `__`, which servers and tools may hold too. It is compared whole.

use std::sync::Arc;

use super::document::MAX_NAME_BYTES;
use super::snapshot::Snapshot;
use super::terms::clip;
use super::tool::{CatalogTool, SEPARATOR, UnavailableServer};

/// How many similar names are suggested for an unknown tool: enough to hold the one that was meant,
/// and few enough to read at a glance.
const MAX_NEAR_NAMES: usize = 5;

/// The most tool names that an error's message lists. A name such as `search` can be on every
/// server, and the message has to stay short.
const MAX_LISTED_NAMES: usize = 10;

/// How similar a tool's name must be to an unknown one, from 0 to 1, to be suggested. With under
/// half of its letter pairs in common, it is another name, not a typo.
const MIN_SIMILARITY: f64 = 0.5;

/// The longest names that are also compared by edit distance. In so short a name, swapping two
/// letters can break half of the letter pairs.
const SHORT_NAME_BYTES: usize = 8;

/// Why [`Catalog::resolve`](crate::Catalog::resolve) has no tool to give.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ResolveError {
    /// No tool has the name that was asked for.
    #[error("no tool has that name{}", list_names("; near names are", near.iter()))]
    Unknown {
        /// Up to five qualified names that resemble the unknown one, nearest first.
        near: Vec<String>,
    },
    /// Several tools have the name. Either it has no server and several servers offer it, or it can
    /// be split in several ways: `a__b__c` is both `a`'s `b__c` and `a__b`'s `c`.
    #[error("several tools have that name{}", list_names(":", candidates.iter().map(|it| &it.qualified_name)))]
    Ambiguous {
        /// All the tools that have the name, sorted by qualified name.
        candidates: Vec<Arc<CatalogTool>>,
    },
    /// No tool has the name, which starts with that of a server that is unavailable.
    #[error("server {} is unavailable: {}", .0.server, .0.reason)]
    Unavailable(UnavailableServer),
}

fn list_names<'a>(lead: &str, mut names: impl Iterator<Item = &'a String>) -> String {
    let mut listed: Vec<_> = names.by_ref().take(MAX_LISTED_NAMES).map(String::as_str).collect();
    if names.next().is_some() {
        listed.push("…");
    }
    if listed.is_empty() { String::new() } else { format!("{lead} {}", listed.join(", ")) }
}

pub(super) fn resolve(snapshot: &Snapshot, name: &str) -> Result<Arc<CatalogTool>, ResolveError> {
    match find(snapshot, name) {
        Err(ResolveError::Unknown { .. }) => {
            Err(ResolveError::Unknown { near: near_names(snapshot, name) })
        }
        found => found,
    }
}

/// Finds the tool called `name` as [`resolve`] does, but suggests no similar names on a miss, since
/// that takes a comparison with every tool.
pub(super) fn find(snapshot: &Snapshot, name: &str) -> Result<Arc<CatalogTool>, ResolveError> {
    let tools = || snapshot.documents().map(|document| &document.tool);
    let mut candidates: Vec<_> =
        tools().filter(|tool| tool.qualified_name == name).cloned().collect();
    if candidates.is_empty() {
        // This comes before bare names, or a call meant for a dead server could go to another
        // server's tool.
        if let Some(server) = snapshot.unavailable().rfind(|it| is_qualified_by(name, &it.server)) {
            return Err(ResolveError::Unavailable(server));
        }
        candidates.extend(tools().filter(|tool| tool.name == name).cloned());
    }
    match candidates.len() {
        0 => Err(ResolveError::Unknown { near: Vec::new() }),
        1 => Ok(candidates.remove(0)),
        _ => {
            candidates.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
            Err(ResolveError::Ambiguous { candidates })
        }
    }
}

fn is_qualified_by(name: &str, server: &str) -> bool {
    name.strip_prefix(server).is_some_and(|rest| rest.starts_with(SEPARATOR))
}

fn near_names(snapshot: &Snapshot, name: &str) -> Vec<String> {
    let fold = |name| clip(name, MAX_NAME_BYTES).to_lowercase();
    let wanted = fold(name);
    // The server may be the part that is wrong. Splitting the name is a guess, which is safe for a
    // suggestion.
    let wanted_tool = wanted.rsplit(SEPARATOR).next().unwrap_or(&wanted);

    let mut near = Vec::new();
    for document in snapshot.documents() {
        let tool = &document.tool;
        let qualified = similarity(&wanted, &fold(&tool.qualified_name));
        let bare = similarity(wanted_tool, &fold(&tool.name));
        if qualified.max(bare) >= MIN_SIMILARITY {
            near.push((qualified + bare, &tool.qualified_name));
        }
    }
    near.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(b.1)));
    near.dedup_by_key(|&mut (_, name)| name);
    near.into_iter().take(MAX_NEAR_NAMES).map(|(_, name)| name.clone()).collect()
}

/// How alike two names are, from 0 to 1. Counting shared letter pairs forgives swapped words, in
/// linear time. Edit distance forgives a typo in a name too short to have many pairs.
fn similarity(a: &str, b: &str) -> f64 {
    let shared_pairs = strsim::sorensen_dice(a, b);
    if a.len().max(b.len()) > SHORT_NAME_BYTES {
        return shared_pairs;
    }
    shared_pairs.max(strsim::normalized_damerau_levenshtein(a, b))
}
