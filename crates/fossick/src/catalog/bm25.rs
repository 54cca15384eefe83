//! BM25F: BM25 in which each field has its own weight and is measured against its own mean length,
//! so that a long schema does not dilute a match in the name.
//!
//! Statistics are integers over live tools, and scores are summed in an order that the query sets.
//! A score is therefore the same to the bit, however the tools are spread over segments.

use std::array;

use super::document::PerField;
use super::segment::Segment;
use super::snapshot::Snapshot;
use super::terms::{Analyser, Term};

/// How slowly the repeats of a term stop adding to a score. The customary value.
const K1: f32 = 1.2;

/// How far a field's length counts against it. The customary value.
const B: f32 = 0.75;

/// A name is chosen to say what a tool does; parameters mostly say how to call it.
const FIELD_WEIGHTS: PerField<f32> = [2.0, 1.0, 1.0, 0.3];

/// Bounds the postings that a pasted page visits. A request of several sentences has fewer.
const MAX_QUERY_TERMS: usize = 64;

/// For each segment, the score of each position. Zero means dead, or no term in common.
pub(super) fn score(snapshot: &Snapshot, query: &str) -> Vec<Vec<f32>> {
    let terms = weighted_terms(snapshot, query);
    let mean_lengths = mean_lengths(snapshot);
    snapshot.segments().iter().map(|segment| score_segment(segment, &terms, mean_lengths)).collect()
}

fn score_segment(segment: &Segment, terms: &[(Term, f32)], means: PerField<f32>) -> Vec<f32> {
    let occurrence_worth = |lengths: &PerField<u32>| -> PerField<f32> {
        array::from_fn(|f| FIELD_WEIGHTS[f] / (1.0 - B + B * lengths[f] as f32 / means[f]))
    };
    let worths: Vec<_> = segment.lengths().iter().map(occurrence_worth).collect();
    let mut scores = vec![0.0; worths.len()];
    for &(term, weight) in terms {
        segment.postings(term).for_each(|posting| {
            let position = posting.position as usize;
            let fields = posting.counts.iter().zip(worths[position]);
            let frequency = fields.map(|(&count, worth)| f32::from(count) * worth).sum::<f32>();
            scores[position] += weight * frequency * (K1 + 1.0) / (frequency + K1);
        });
    }
    scores
}

/// The query's rarest terms, each with its inverse document frequency. A repeat adds nothing: in a
/// task, it is as often a path or a proper name as the point.
fn weighted_terms(snapshot: &Snapshot, query: &str) -> Vec<(Term, f32)> {
    let mut terms = Vec::new();
    Analyser::default().for_each_term(query, |term| terms.push(term));
    terms.sort_unstable();
    terms.dedup();

    let tools = snapshot.tool_count() as f32;
    let weigh = |term| {
        let holders = snapshot.segments().iter().map(|segment| segment.document_frequency(term));
        let holders = holders.sum::<usize>() as f32;
        let rarity = ((tools - holders + 0.5) / (holders + 0.5)).ln_1p();
        (holders > 0.0).then_some((term, rarity))
    };
    let mut weighted: Vec<_> = terms.into_iter().filter_map(weigh).collect();
    weighted.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    weighted.truncate(MAX_QUERY_TERMS);
    weighted
}

/// Each mean is over the tools that have the field, and is never zero.
fn mean_lengths(snapshot: &Snapshot) -> PerField<f32> {
    let mut totals = PerField::<u64>::default();
    let mut filled = PerField::<u64>::default();
    for segment in snapshot.segments() {
        for position in segment.live_positions() {
            for (field, length) in segment.lengths()[position].into_iter().enumerate() {
                totals[field] += u64::from(length);
                filled[field] += u64::from(length > 0);
            }
        }
    }
    array::from_fn(|field| totals[field].max(1) as f32 / filled[field].max(1) as f32)
}
