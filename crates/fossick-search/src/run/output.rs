//! What one stretch of a walk produced.

use std::collections::VecDeque;

use crate::result::Tally;

pub(super) enum Event<I> {
    Item(I),
    Tally(Box<Tally>),
}

/// Items, with the tallies between them, so that a cut at any item leaves an exact account.
pub(crate) struct Output<I> {
    pub(super) events: VecDeque<Event<I>>,
    pub(super) has_items: bool,
    pub(super) bytes: usize,
}

impl<I> Default for Output<I> {
    fn default() -> Self {
        Self { events: VecDeque::new(), has_items: false, bytes: 0 }
    }
}

impl<I> Output<I> {
    /// `bytes` is what the item holds on the heap.
    pub(crate) fn push(&mut self, item: I, bytes: usize) {
        self.events.push_back(Event::Item(item));
        self.has_items = true;
        self.bytes += size_of::<Event<I>>() + bytes;
    }

    /// The tally of what follows the last item.
    #[inline]
    pub(crate) fn tally(&mut self) -> &mut Tally {
        if !matches!(self.events.back(), Some(Event::Tally(_))) {
            self.events.push_back(Event::Tally(Box::default()));
            self.bytes += size_of::<Event<I>>() + size_of::<Tally>();
        }
        match self.events.back_mut() {
            Some(Event::Tally(tally)) => tally,
            _ => unreachable!("one was just pushed"),
        }
    }

    pub(super) fn append(&mut self, mut later: Self) {
        if self.events.is_empty() {
            *self = later;
            return;
        }
        if let Some(Event::Tally(last)) = self.events.back_mut()
            && let Some(Event::Tally(first)) = later.events.front_mut()
        {
            last.append(std::mem::take(first));
            later.events.pop_front();
            later.bytes -= size_of::<Event<I>>() + size_of::<Tally>();
        }
        self.events.append(&mut later.events);
        self.has_items |= later.has_items;
        self.bytes += later.bytes;
    }
}
