//! The caller's side of a call: it receives results, and puts them in order.
//!
//! It only waits. It opens nothing, compiles nothing and joins no thread, so it returns on time
//! whatever the workers are doing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;

use super::batch::Key;
use super::call::Call;
use super::queue::OrderedQueue;
use super::{Pools, Results, Stop, TICK, TaskContext, Work};
use crate::error::Error;
use crate::lock::lock;
use crate::result::End;

/// Dropping it stops the call.
pub(crate) struct ResultReceiver<W: Work> {
    call: Arc<Call<W>>,
    results: Receiver<(Key, W::Results)>,
    wakeup: Receiver<()>,
    /// Results that arrived before their turn. Those with equal keys stay in order of arrival.
    early: BTreeMap<(Key, u64), W::Results>,
    received: u64,
    next_tick: Instant,
}

impl<W: Work> ResultReceiver<W> {
    /// Starts a call. `set_up` runs on a worker: it makes the work, and spawns its first tasks.
    pub(crate) fn start(
        pools: &Pools,
        stop: Arc<Stop>,
        set_up: impl FnOnce(&mut TaskContext<'_, W>) -> Result<W, Error> + Send + 'static,
    ) -> Self {
        let (result_sender, results) = crossbeam_channel::unbounded();
        let (wakeup_sender, wakeup) = crossbeam_channel::bounded(1);
        let call = Call::start(pools.clone(), stop, (result_sender, wakeup_sender), set_up);
        Self {
            call,
            results,
            wakeup,
            early: BTreeMap::new(),
            received: 0,
            next_tick: Instant::now() + TICK,
        }
    }

    /// `None` until it has been set up.
    pub(crate) fn work(&self) -> Option<&W> {
        self.call.work.get()
    }

    pub(crate) fn stop(&self) -> &Arc<Stop> {
        &self.call.stop
    }

    /// Appends the next results to `ready`, and waits until it has items or the call has ended.
    /// After a timeout or a cancellation, it gives all that was found, across the gaps.
    pub(crate) fn receive(&mut self, ready: &mut W::Results) -> Result<Option<End>, Error> {
        loop {
            let now = Instant::now();
            let is_tick = now >= self.next_tick;
            if is_tick {
                self.next_tick = now + TICK;
            }
            let (end, first_unfinished) = self.progress(is_tick)?;
            self.deliver(first_unfinished.as_ref(), ready, is_tick);
            if end.is_some() || ready.has_items() {
                return Ok(end);
            }
            let ran_a_job = self.call.pools.keep_running();
            if !ran_a_job {
                let _ = self.wakeup.recv_timeout(self.call.stop.cap_wait(self.next_tick - now));
            }
        }
    }

    /// How the call has ended, or else the key up to which its results are final.
    fn progress(&self, is_tick: bool) -> Result<(Option<End>, Option<Key>), Error> {
        let mut state = lock(&self.call.state);
        if let Some(error) = state.failure.clone() {
            return Err(error);
        }
        if state.queue.first_unfinished().is_none() {
            return Ok((Some(End::Complete), None));
        }
        if let Some(end) = self.call.stop.ending() {
            self.call.hand_in_all(&mut state);
            return Ok((Some(end), None));
        }
        if is_tick {
            self.call.rescue(&mut state);
        }
        Ok((None, state.queue.first_unfinished().cloned()))
    }

    /// Empties the channel, and appends to `ready` the results up to the key `last`, or all.
    fn deliver(&mut self, last: Option<&Key>, ready: &mut W::Results, is_tick: bool) {
        let mut read_bytes = 0;
        for (key, results) in self.results.try_iter().take(self.results.len()) {
            read_bytes += results.bytes();
            self.received += 1;
            self.early.insert((key, self.received), results);
        }
        let (mut delivered_bytes, mut delivered) = (0, 0);
        while let Some(entry) = self.early.first_entry()
            && last.is_none_or(|last| entry.key().0 <= *last)
        {
            let results = entry.remove();
            delivered_bytes += results.bytes();
            if results.has_items() {
                delivered += 1;
            }
            ready.append(results);
        }
        let mut state = lock(&self.call.state);
        state.queue.unread_bytes -= read_bytes;
        state.queue.held_bytes -= delivered_bytes;
        for _ in 0..delivered {
            state.undelivered.pop();
        }
        // To split a batch wakes another worker, which pays only in a call that has lasted a while.
        let start =
            if is_tick { OrderedQueue::start_next_or_steal } else { OrderedQueue::start_next };
        self.call.dispatch(state, start);
    }
}

impl<W: Work> Drop for ResultReceiver<W> {
    fn drop(&mut self) {
        self.call.stop.set();
    }
}
