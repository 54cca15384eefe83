//! A segment is an inverted index over the tools of some whole servers.
//!
//! The index never changes. Dropping a server only marks its tools as dead, in this copy of the
//! segment, and they take up room until `snapshot` decides to rebuild it.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::document::{Document, PerField};
use super::terms::Term;

/// One term's occurrences in one document.
pub(super) struct Posting {
    /// The document's position in its segment.
    pub(super) position: u32,
    pub(super) counts: PerField<u8>,
}

#[derive(Clone)]
pub(super) struct Segment {
    index: Arc<Index>,
    is_live: Arc<Vec<bool>>,
    live_count: usize,
}

#[derive(Default)]
struct Index {
    documents: Vec<Arc<Document>>,
    /// A copy of each document's lengths, side by side because every query reads them all.
    lengths: Vec<PerField<u32>>,
    postings: HashMap<Term, Vec<Posting>>,
    servers: HashMap<String, Range<usize>>,
}

impl Segment {
    /// Indexes `documents`, in which each server's tools must be adjacent.
    pub(super) fn new(documents: Vec<Arc<Document>>) -> Self {
        let mut index = Index::default();
        for (position, document) in (0..).zip(&documents) {
            index.lengths.push(document.lengths);
            for &(term, counts) in &document.counts {
                index.postings.entry(term).or_default().push(Posting { position, counts });
            }
        }
        let mut start = 0;
        for tools in documents.chunk_by(|a, b| a.tool.server == b.tool.server) {
            index.servers.insert(tools[0].tool.server.clone(), start..start + tools.len());
            start += tools.len();
        }
        let live_count = documents.len();
        index.documents = documents;
        Self { index: Arc::new(index), is_live: Arc::new(vec![true; live_count]), live_count }
    }

    pub(super) fn drop_server(&mut self, server: &str) {
        if let Some(positions) = self.index.servers.get(server)
            && self.is_live[positions.start]
        {
            Arc::make_mut(&mut self.is_live)[positions.clone()].fill(false);
            self.live_count -= positions.len();
        }
    }

    pub(super) fn live_count(&self) -> usize {
        self.live_count
    }

    pub(super) fn dead_count(&self) -> usize {
        self.is_live.len() - self.live_count
    }

    /// The documents, dead or alive, by position.
    pub(super) fn documents(&self) -> &[Arc<Document>] {
        &self.index.documents
    }

    /// The lengths of the documents, dead or alive, by position.
    pub(super) fn lengths(&self) -> &[PerField<u32>] {
        &self.index.lengths
    }

    pub(super) fn live_positions(&self) -> impl Iterator<Item = usize> {
        (0..self.is_live.len()).filter(|&position| self.is_live[position])
    }

    pub(super) fn live_documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.live_positions().map(|position| &self.index.documents[position])
    }

    /// Where `term` occurs in live documents.
    pub(super) fn postings(&self, term: Term) -> impl Iterator<Item = &Posting> + Clone {
        let postings = self.index.postings.get(&term).into_iter().flatten();
        postings.filter(|posting| self.is_live[posting.position as usize])
    }

    /// How many live documents hold `term`.
    pub(super) fn document_frequency(&self, term: Term) -> usize {
        match self.dead_count() {
            0 => self.index.postings.get(&term).map_or(0, Vec::len),
            _ => self.postings(term).count(),
        }
    }
}
