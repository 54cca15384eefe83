//! The results that workers have handed in, until it is their turn to go to the caller.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::Results;
use super::batch::OrderKey;

/// One call's waiting results, by their place in the answer.
#[derive(Default)]
pub(super) struct OrderedResults<R> {
    by_key: BTreeMap<OrderKey, R>,
    /// The key of the earliest results that [have items](Results::has_items).
    first_item: Option<OrderKey>,
    /// The memory that the results hold.
    bytes: usize,
    /// How many bytes of results have been added since the caller last looked.
    unseen_bytes: usize,
}

impl<R: Results> OrderedResults<R> {
    /// Adds `results`, after any that have the same key.
    pub(super) fn add(&mut self, key: OrderKey, results: R) {
        if results.has_items() && self.first_item.as_ref().is_none_or(|first| key < *first) {
            self.first_item = Some(key.clone());
        }
        self.unseen_bytes += results.bytes();
        match self.by_key.entry(key) {
            Entry::Vacant(place) => self.bytes += place.insert(results).bytes(),
            Entry::Occupied(mut earlier) => {
                self.bytes -= earlier.get().bytes();
                earlier.get_mut().append(results);
                self.bytes += earlier.get().bytes();
            }
        }
    }

    /// Takes out, in order, the results whose keys are at most `last`, or with `None` all of them.
    pub(super) fn take_up_to(&mut self, last: Option<&OrderKey>) -> Vec<R> {
        let mut taken = Vec::new();
        while let Some(first) = self.by_key.first_entry()
            && last.is_none_or(|last| first.key() <= last)
        {
            self.bytes -= first.get().bytes();
            taken.push(first.remove());
        }
        if taken.iter().any(R::has_items) {
            let first_item = self.by_key.iter().find(|(_, results)| results.has_items());
            self.first_item = first_item.map(|(key, _)| key.clone());
        }
        self.unseen_bytes = 0;
        taken
    }

    pub(super) fn first_item(&self) -> Option<&OrderKey> {
        self.first_item.as_ref()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn unseen_bytes(&self) -> usize {
        self.unseen_bytes
    }
}
