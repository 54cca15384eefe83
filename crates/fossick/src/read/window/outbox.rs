//! Sending lines and other events to the caller. What is sent cannot be taken back, so whatever may
//! still change waits here.

use crate::read::event::{Event, ShownLine};

pub(super) struct Outbox<'a> {
    sender: &'a dyn Fn(Event),
    /// Lines that fit, but may still move to the next answer with their image or their page.
    pub(super) pending_lines: Vec<ShownLine>,
    /// Set while the pass may still fail and be retried. Events then go to `held`.
    pub(super) is_holding: bool,
    held: Vec<Event>,
}

impl<'a> Outbox<'a> {
    pub(super) fn new(sender: &'a dyn Fn(Event)) -> Self {
        Self { sender, pending_lines: Vec::new(), is_holding: false, held: Vec::new() }
    }

    pub(super) fn send(&mut self, event: Event) {
        self.held.push(event);
        if !self.is_holding {
            self.send_held();
        }
    }

    pub(super) fn send_held(&mut self) {
        for event in self.held.drain(..) {
            (self.sender)(event);
        }
    }

    pub(super) fn send_lines(&mut self) {
        if !self.pending_lines.is_empty() {
            let lines = std::mem::take(&mut self.pending_lines);
            self.send(Event::Lines(lines));
        }
    }

    /// The last line may stand for an image, and move to the next answer if that does not fit.
    pub(super) fn send_lines_but_last(&mut self) {
        let last = self.pending_lines.pop();
        self.send_lines();
        self.pending_lines.extend(last);
    }
}
