//! Keeping a call going when some of its batches do not come back.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::call::CallState;
use super::queue::SharedBatch;
use super::{Width, Work};
use crate::lock::lock;

/// Frees the tasks that wait behind a stuck task, or behind other calls' computations. The caller
/// does this on each tick.
pub(super) fn rescue<W: Work>(state: &mut CallState<W>, width: &Width) {
    let holds_compute_thread =
        state.queue.running.iter().any(|it| it.schedule.is_compute && it.has_begun());
    state.stuck = 0;
    for running in state.queue.running.clone() {
        let may_leave_compute_pool = match running.schedule.waits_for_compute_until {
            Some(until) => Instant::now() >= until,
            None => !holds_compute_thread,
        };
        if running.is_stuck() {
            state.stuck += 1;
            state.queue.take_back(&running);
        } else if running.schedule.is_compute && may_leave_compute_pool {
            move_to_workers(state, &running);
        }
    }
    // A slow mount has died. If the pool stayed wide, a few calls would use up all its threads.
    if state.stuck >= width.current() {
        width.reset();
    }
}

/// Queues a computation for the workers instead, if it has waited for the compute pool since the
/// last tick.
fn move_to_workers<W: Work>(state: &mut CallState<W>, computation: &Arc<SharedBatch<W>>) {
    if computation.was_waiting_at_last_tick.swap(true, Relaxed)
        && let Some(for_a_worker) = lock(&computation.batch).split_off(0)
    {
        state.avoids_compute_pool = true;
        state.queue.finish(computation);
        state.queue.add(for_a_worker);
    }
}
