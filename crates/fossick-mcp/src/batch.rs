//! Gathers the responses to a batch of requests, which are sent together as one array.
//!
//! rmcp knows nothing of batches. It gets their requests one by one, and answers each by itself.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use rmcp::model::RequestId;

use crate::lock::lock;

/// The responses so far, by the places of their requests. Each request that is still unanswered has
/// a clone, and so has the reader until it has read them all. The last one gives the array.
#[derive(Clone, Default)]
pub(crate) struct Batch(Arc<Mutex<BTreeMap<usize, String>>>);

impl Batch {
    pub(crate) fn add(&self, place: usize, response: String) {
        lock(&self.0).insert(place, response);
    }

    /// Gives up this clone. Returns the line to send, if it was the last and there is a response.
    pub(crate) fn finish(self) -> Option<String> {
        let responses = Arc::into_inner(self.0)?;
        let responses: Vec<_> = std::mem::take(&mut *lock(&responses)).into_values().collect();
        if responses.is_empty() { None } else { Some(format!("[{}]", responses.join(","))) }
    }
}

/// The unanswered requests of all batches, each with its batch and its place there.
#[derive(Clone, Default)]
pub(crate) struct Batches(Arc<Mutex<HashMap<RequestId, (Batch, usize)>>>);

impl Batches {
    /// Keeps the response to `id` for `batch`. Returns false if that id is already awaited.
    pub(crate) fn expect(&self, id: &RequestId, batch: &Batch, place: usize) -> bool {
        let mut unanswered = lock(&self.0);
        if unanswered.contains_key(id) {
            return false;
        }
        unanswered.insert(id.clone(), (batch.clone(), place));
        true
    }

    /// The line to send now: `response` if it is in no batch, or the batch that it completes.
    pub(crate) fn answer(&self, id: &RequestId, response: String) -> Option<String> {
        let Some((batch, place)) = lock(&self.0).remove(id) else { return Some(response) };
        batch.add(place, response);
        batch.finish()
    }

    /// A cancelled request gets no response. Returns its batch's line, if only it was awaited.
    pub(crate) fn cancel(&self, id: &RequestId) -> Option<String> {
        let (batch, _) = lock(&self.0).remove(id)?;
        batch.finish()
    }
}
