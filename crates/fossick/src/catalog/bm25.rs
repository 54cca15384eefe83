//! BM25F: BM25 in which each field has its own weight and is measured against its own mean length,
//! so that a long schema does not dilute a match in the name.
//!
//! Lengths are summed as integers, and scores in an order that depends only on the query. So a
//! score is exactly the same in whatever order the tools were registered.

use std::array;

use super::document::PerField;
use super::index::Index;
use super::terms::{Analyser, Term};

/// BM25's `k1`: how slowly the repeats of a term stop adding to a score. This is the customary
/// value.
const K1: f32 = 1.2;

/// BM25's `b`: how much less a term counts in a longer field. This is the customary value.
const B: f32 = 0.75;

/// How much a term counts in a tool's name, server, description and parameters. A name is chosen to
/// say what a tool does; parameters mostly say how to call it.
const FIELD_WEIGHTS: PerField<f32> = [2.0, 1.0, 1.0, 0.3];

/// The most terms of a query that are scored, which bounds the work for a pasted page. A request of
/// several sentences has fewer.
const MAX_QUERY_TERMS: usize = 64;

/// The BM25 score of each tool in `index` for `query`. Zero means that the tool has no term in
/// common with the query.
pub(super) fn score(index: &Index, query: &str) -> Vec<f32> {
    let mut scores = vec![0.0; index.tools.len()];
    for (term, idf) in query_terms(index, query) {
        for posting in index.postings(term) {
            let position = posting.position as usize;
            let fields = posting.counts.iter().zip(index.field_weights[position]);
            let frequency = fields.map(|(&count, weight)| f32::from(count) * weight).sum::<f32>();
            scores[position] += idf * frequency * (K1 + 1.0) / (frequency + K1);
        }
    }
    scores
}

/// The query's rarest terms, each with its inverse document frequency (IDF).
///
/// A repeated term counts once. In the text of a task, a repeated word is as likely to be part of a
/// path or a name as to be the topic.
fn query_terms(index: &Index, query: &str) -> Vec<(Term, f32)> {
    let mut terms = Vec::new();
    Analyser::default().for_each_term(query, |term| terms.push(term));
    terms.sort_unstable();
    terms.dedup();

    let tool_count = index.tools.len() as f32;
    let mut weighted = Vec::new();
    for term in terms {
        let with_term = index.postings(term).len() as f32;
        if with_term > 0.0 {
            weighted.push((term, ((tool_count - with_term + 0.5) / (with_term + 0.5)).ln_1p()));
        }
    }
    weighted.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    weighted.truncate(MAX_QUERY_TERMS);
    weighted
}

/// For each tool, the weight of one occurrence of a term in each field, given the fields'
/// `lengths`. The weight is lower in a field that is longer than the mean.
pub(super) fn field_weights(lengths: &[PerField<u32>]) -> Vec<PerField<f32>> {
    let means: PerField<f32> = array::from_fn(|field| mean_length(lengths, field));
    let weights = |lengths: &PerField<u32>| {
        array::from_fn(|f| FIELD_WEIGHTS[f] / (1.0 - B + B * lengths[f] as f32 / means[f]))
    };
    lengths.iter().map(weights).collect()
}

/// The mean length of `field`, over the tools in which it is not empty. Never zero, so that it can
/// divide.
fn mean_length(lengths: &[PerField<u32>], field: usize) -> f32 {
    let total: u64 = lengths.iter().map(|tool| u64::from(tool[field])).sum();
    let tool_count = lengths.iter().filter(|tool| tool[field] > 0).count();
    total.max(1) as f32 / tool_count.max(1) as f32
}
