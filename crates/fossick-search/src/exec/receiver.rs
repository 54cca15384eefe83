//! The caller's side of a call: it takes the results whose turn has come.
//!
//! It only waits. It opens nothing, compiles nothing and joins no thread, so it returns on time
//! whatever the workers are doing. Only if no thread at all can start does it run the jobs itself.

use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;

use super::call::RunningCall;
use super::rescue::rescue;
use super::{Pools, Results, Stop, TICK, TaskContext, Work};
use crate::error::Error;
use crate::lock::lock;
use crate::result::End;

/// After taking items, the caller is left to sleep for the time that the call has lasted divided by this.
/// A long call then wakes it seldom, and no item is late by more than that fraction, or a tick.
const REST_DIVISOR: u32 = 32;

/// The caller's handle on a running call. Dropping it stops the call.
pub(crate) struct ResultReceiver<W: Work> {
    call: Arc<RunningCall<W>>,
    wakeup: Receiver<()>,
    /// When the caller next looks for stuck batches.
    next_tick: Instant,
    start: Instant,
}

impl<W: Work> ResultReceiver<W> {
    /// Starts a call. `set_up` runs on a worker: it makes the work, and spawns its first tasks.
    pub(crate) fn start(
        pools: &Pools,
        stop: Arc<Stop>,
        set_up: impl FnOnce(&mut TaskContext<'_, W>) -> Result<W, Error> + Send + 'static,
    ) -> Self {
        let (wakeup_sender, wakeup) = crossbeam_channel::bounded(1);
        let call = RunningCall::start(pools.clone(), stop, wakeup_sender, set_up);
        let start = Instant::now();
        Self { call, wakeup, next_tick: start + TICK, start }
    }

    /// The grep or listing that the call runs. `None` until the call's first job has made it.
    pub(crate) fn work(&self) -> Option<&W> {
        self.call.work.get()
    }

    pub(crate) fn stop(&self) -> &Arc<Stop> {
        &self.call.stop
    }

    /// Waits until there are items in order or the call has ended, and appends the results to
    /// `ready`. Returns how the call ended, if it has. After a timeout or a cancellation, it gives
    /// all that was found, even beyond unfinished tasks.
    pub(crate) fn receive(&mut self, ready: &mut W::Results) -> Result<Option<End>, Error> {
        loop {
            let now = Instant::now();
            let is_tick = now >= self.next_tick;
            if is_tick {
                self.next_tick = now + TICK;
            }
            let end = self.look(ready, now, is_tick)?;
            if end.is_some() || ready.has_items() {
                return Ok(end);
            }
            let ran_a_job = self.call.pools.keep_running();
            if !ran_a_job {
                let _ = self.wakeup.recv_timeout(self.call.stop.cap_wait(self.next_tick - now));
            }
        }
    }

    /// Appends to `ready` the results whose turn has come, and starts the batches that this makes
    /// room for. Returns how the call has ended, if it has.
    fn look(
        &self,
        ready: &mut W::Results,
        now: Instant,
        is_tick: bool,
    ) -> Result<Option<End>, Error> {
        let call = &self.call;
        let mut state = lock(&call.state);
        let span = tracing::trace_span!("queue").entered();
        if let Some(error) = state.failure.clone() {
            return Err(error);
        }
        let is_complete = state.queue.first_unfinished().is_none();
        let end = if is_complete { Some(End::Complete) } else { call.stop.ending() };
        if is_tick && end.is_none() {
            rescue(&mut state, &call.pools.workers.width);
        }
        let taken = match end {
            Some(_) => state.queue.take_all_results(),
            None => state.queue.take_results_in_order(),
        };
        if taken.iter().any(Results::has_items) {
            state.caller_rests_until = now + (now - self.start) / REST_DIVISOR;
        }
        // To split a batch wakes another worker, which pays only in a call that has lasted a while.
        let started = call.start_for_others(&mut state, is_tick);
        drop((span, state));

        call.submit(started);
        for results in taken {
            ready.append(results);
        }
        Ok(end)
    }
}

impl<W: Work> Drop for ResultReceiver<W> {
    fn drop(&mut self) {
        self.call.stop.set();
    }
}
