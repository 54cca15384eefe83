//! Sending a call's batches to the pools, and keeping the call going when some do not come back.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, MutexGuard};
use std::time::Instant;

use super::Work;
use super::call::{Call, State};
use super::queue::{OrderedQueue, SharedBatch};
use crate::limits::STUCK_WORKERS_PER_CALL;
use crate::lock::lock;

impl<W: Work> Call<W> {
    /// Hands in for every running batch, because the call is about to end.
    pub(super) fn hand_in_all(&self, state: &mut State<W>) {
        for running in state.queue.running.clone() {
            self.hand_in(state, &running);
        }
    }

    /// Keeps the call going where a batch is stuck, or waits behind other calls' computations. The
    /// caller does this on each tick.
    pub(super) fn rescue(&self, state: &mut State<W>) {
        let has_begun = |running: &SharedBatch<W>| running.started_at.get().is_some();
        let holds_compute_thread =
            state.queue.running.iter().any(|it| it.schedule.is_compute && has_begun(it));
        state.stuck = 0;
        for running in state.queue.running.clone() {
            let until = running.schedule.waits_for_compute_until;
            let may_move = until.map_or(!holds_compute_thread, |until| Instant::now() >= until);
            if running.is_stuck() {
                state.stuck += 1;
                self.hand_in(state, &running);
            } else if running.schedule.is_compute
                && may_move
                && running.was_waiting_at_last_tick.swap(true, Relaxed)
                && let Some(for_a_worker) = lock(&running.batch).split_off(0)
            {
                state.avoids_compute_pool = true;
                state.queue.finish(&running);
                state.queue.add(for_a_worker);
            }
        }
        // A slow mount has died. If the pool stayed wide, a few calls would use up all its threads.
        let width = &self.pools.workers.width;
        if state.stuck >= width.current() {
            width.reset();
        }
    }

    /// Sends the batches that `start` gives to the pools, until the call has as many as it may.
    pub(super) fn dispatch(
        self: &Arc<Self>,
        mut state: MutexGuard<'_, State<W>>,
        start: fn(&mut OrderedQueue<W>) -> Option<Arc<SharedBatch<W>>>,
    ) {
        let mut started = Vec::new();
        while self.has_room(&state)
            && let Some(running) = start(&mut state.queue)
        {
            started.push(running);
        }
        drop(state);
        for running in started {
            self.submit(running);
        }
    }

    pub(super) fn submit(self: &Arc<Self>, running: Arc<SharedBatch<W>>) {
        let is_compute = running.schedule.is_compute;
        let job = self.job(move |call, may_go_on| call.serve(running, may_go_on));
        if is_compute {
            // A compute batch is never followed by another on its thread, so no job comes back.
            self.pools.spawn_compute(move || drop(job.run(&|| true)));
        } else {
            self.pools.workers.submit(job);
        }
    }

    /// Whether one more batch may start. A few stuck ones do not count.
    pub(super) fn has_room(&self, state: &State<W>) -> bool {
        let width = self.pools.workers.width.current() + state.stuck.min(STUCK_WORKERS_PER_CALL);
        state.queue.running.len() < width && !self.stop.is_set()
    }
}
