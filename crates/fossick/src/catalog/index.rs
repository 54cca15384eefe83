//! An inverted index over all the tools: for each term, the tools that have it.

use std::sync::Arc;

use foldhash::HashMap;

use super::bm25;
use super::document::{Document, PerField};
use super::terms::Term;
use super::tool::CatalogTool;

/// How often one term occurs in each field of one tool.
pub(super) struct Posting {
    /// The tool's position in [`Index::tools`].
    pub(super) position: u32,
    pub(super) counts: PerField<u8>,
}

pub(super) struct Index {
    pub(super) tools: Vec<Arc<CatalogTool>>,
    /// For each tool, the weight of one occurrence of a term in each of its fields.
    pub(super) field_weights: Vec<PerField<f32>>,
    postings: HashMap<Term, Vec<Posting>>,
}

impl Index {
    pub(super) fn new<'d>(documents: impl Iterator<Item = &'d Document>) -> Self {
        let mut tools = Vec::new();
        let mut lengths = Vec::new();
        let mut postings = HashMap::<Term, Vec<Posting>>::default();
        for (position, document) in (0..).zip(documents) {
            tools.push(Arc::clone(&document.tool));
            lengths.push(document.lengths);
            for &(term, counts) in &document.counts {
                postings.entry(term).or_default().push(Posting { position, counts });
            }
        }
        Self { tools, field_weights: bm25::field_weights(&lengths), postings }
    }

    pub(super) fn postings(&self, term: Term) -> &[Posting] {
        self.postings.get(&term).map_or(&[], Vec::as_slice)
    }
}
