//! A call's events as JSON, in the shapes that `js/job.ts` reads.

use std::ffi::OsString;

use fossick::ErrorKind;
use fossick_bindings::{Event, Item, Outcome};
use serde::{Serialize, Serializer};

use crate::json;

#[derive(Serialize)]
#[serde(untagged)]
enum EventForm<'a> {
    Batch {
        items: Vec<ItemForm<'a>>,
        /// The indexes of the items that hold more matches of the file before them. JavaScript
        /// cannot tell from the paths, because two names that are not UTF-8 can look the same there.
        continuations: Vec<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        outcome: Option<&'a Outcome>,
    },
    Failure {
        code: ErrorKind,
        message: String,
    },
}

struct ItemForm<'a>(&'a Item);

impl Serialize for ItemForm<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Item::Matches(file) => file.with_utf16_indexes().serialize(serializer),
            item => item.serialize(serializer),
        }
    }
}

/// Encodes the events of one call, in order.
#[derive(Default)]
pub(crate) struct Encoder {
    previous_path: OsString,
}

impl Encoder {
    pub(crate) fn encode(&mut self, event: &Event) -> String {
        json::to_string(&match event {
            Event::Items(items) => self.batch(items, None),
            Event::Done(items, outcome) => self.batch(items, Some(outcome)),
            Event::Failed(error) => {
                EventForm::Failure { code: error.kind(), message: error.to_string() }
            }
        })
    }

    fn batch<'a>(&mut self, items: &'a [Item], outcome: Option<&'a Outcome>) -> EventForm<'a> {
        let mut continuations = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let Item::Matches(file) = item else { continue };
            if file.path.as_os_str() == self.previous_path {
                continuations.push(index);
            } else {
                file.path.as_os_str().clone_into(&mut self.previous_path);
            }
        }
        EventForm::Batch { items: items.iter().map(ItemForm).collect(), continuations, outcome }
    }
}
