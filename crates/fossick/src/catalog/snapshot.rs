//! A snapshot is the whole catalog at one moment. It shares its segments with the one before.
//!
//! A single index would be rebuilt on every change, and one for each server would make a query
//! probe hundreds. So each segment is kept larger than all the later ones together: there are at
//! most log2(n) + 1 of them, and registering n tools, in any number of steps, costs n log n.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::Document;
use super::segment::Segment;
use super::tool::UnavailableServer;

#[derive(Clone, Default)]
pub(super) struct Snapshot {
    segments: Vec<Segment>,
    /// The reason for each server that is unavailable.
    outages: Arc<BTreeMap<String, String>>,
}

impl Snapshot {
    /// Makes `documents` the only tools of `server`.
    pub(super) fn with_tools(mut self, server: &str, mut documents: Vec<Arc<Document>>) -> Self {
        for segment in &mut self.segments {
            segment.drop_server(server);
        }
        let first_stale = self.first_stale_segment(documents.len());
        for stale in self.segments.drain(first_stale..) {
            documents.extend(stale.live_documents().cloned());
        }
        if !documents.is_empty() {
            self.segments.push(Segment::new(documents));
        }
        self
    }

    /// Records why `server` is unavailable or, given no reason, that it is not.
    pub(super) fn with_outage(mut self, server: &str, reason: Option<String>) -> Self {
        if let Some(reason) = reason {
            Arc::make_mut(&mut self.outages).insert(server.to_owned(), reason);
        } else if self.outages.contains_key(server) {
            Arc::make_mut(&mut self.outages).remove(server);
        }
        self
    }

    /// The first segment that is half dead, or is outgrown once `added` tools follow.
    fn first_stale_segment(&self, added: usize) -> usize {
        let mut later = self.tool_count() + added;
        let stale = self.segments.iter().position(|segment| {
            later -= segment.live_count();
            segment.live_count() <= later.max(segment.dead_count())
        });
        stale.unwrap_or(self.segments.len())
    }

    pub(super) fn segments(&self) -> &[Segment] {
        &self.segments
    }

    pub(super) fn tool_count(&self) -> usize {
        self.segments.iter().map(Segment::live_count).sum()
    }

    /// The unavailable servers, by name.
    pub(super) fn unavailable(&self) -> impl DoubleEndedIterator<Item = UnavailableServer> {
        self.outages.iter().map(|(server, reason)| UnavailableServer {
            server: server.clone(),
            reason: reason.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::{document::analyse_server, tool::ToolSpec};
    use super::*;

    #[test]
    fn changes_keep_segments_few_and_rebuild_little() {
        const SERVERS: usize = 512;
        let spec = ToolSpec { name: "t".into(), description: "".into(), input_schema: true.into() };
        let mut snapshot = Snapshot::default();
        let mut indexed = 0;
        // Every server is registered, and then replaced.
        for server in (0..SERVERS).chain(0..SERVERS).map(|number| number.to_string()) {
            snapshot = snapshot.with_tools(&server, analyse_server(&server, vec![spec.clone()]));
            indexed += snapshot.segments.last().unwrap().live_count();
            assert!(snapshot.segments.len() <= snapshot.tool_count().ilog2() as usize + 1);
        }
        assert!(indexed <= 2 * SERVERS * SERVERS.ilog2() as usize, "{indexed}");
        for server in 0..SERVERS {
            snapshot = snapshot.with_tools(&server.to_string(), Vec::new());
            assert!(snapshot.segments.iter().all(|kept| kept.dead_count() < kept.live_count()));
        }
        assert!(snapshot.segments.is_empty());
    }
}
