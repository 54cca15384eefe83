//! Which of a call's batches go to which threads, each time a batch has run.

use std::sync::Arc;

use super::Work;
use super::batch::TaskBatch;
use super::call::{CallState, Children, RunningCall};
use super::queue::SharedBatch;
use super::task::TaskOutput;
use crate::limits::STUCK_WORKERS_PER_CALL;
use crate::lock::lock;

impl<W: Work> RunningCall<W> {
    /// Ends a thread's turn on the batch `finished`, whose last task added `children`, and starts
    /// further batches. Returns the one that this thread runs next, if any.
    pub(super) fn finish(
        self: &Arc<Self>,
        finished: &Arc<SharedBatch<W>>,
        children: Option<Children<W>>,
    ) -> Option<Arc<SharedBatch<W>>> {
        let mut state = lock(&self.state);
        let span = tracing::trace_span!("queue").entered();
        let successor = retire(&mut state, finished, children);
        let next = self.start_for_this_thread(&mut state, finished, successor);
        let wakes_caller = state.queue.needs_caller(state.caller_rests_until);
        // Workers that mostly wait are worth having for even one file each.
        let others = self.start_for_others(&mut state, self.pools.workers.width.is_widened());
        drop((span, state));

        self.submit(others);
        if wakes_caller {
            self.wake_caller();
        }
        self.keep_unless_compute(next?)
    }

    /// Starts the next batch for the thread that has run `finished`: the `successor` that
    /// [`retire`] chose, if that may run, or else any other. A successor that does not start is
    /// queued.
    fn start_for_this_thread(
        &self,
        state: &mut CallState<W>,
        finished: &SharedBatch<W>,
        successor: Option<TaskBatch<W>>,
    ) -> Option<Arc<SharedBatch<W>>> {
        // A thread of the compute pool is given back after each batch.
        let may_go_on = !finished.schedule.is_compute && self.has_room(state);
        if let Some(successor) = successor {
            if may_go_on && state.queue.can_run_ahead() {
                return Some(state.queue.start_now(successor));
            }
            state.queue.add(successor);
        }
        if may_go_on { state.queue.start_next_or_steal() } else { None }
    }

    /// Marks batches as running until the call has as many as it may, and returns them for
    /// [`submit`](Self::submit). With `may_steal`, it also splits batches that are running.
    pub(super) fn start_for_others(
        &self,
        state: &mut CallState<W>,
        may_steal: bool,
    ) -> Vec<Arc<SharedBatch<W>>> {
        let mut started = Vec::new();
        while self.has_room(state) {
            let queue = &mut state.queue;
            match if may_steal { queue.start_next_or_steal() } else { queue.start_next() } {
                Some(batch) => started.push(batch),
                None => break,
            }
        }
        started
    }

    /// Sends each of the `started` batches to its pool. This may start a thread, so it is done
    /// without the call's lock.
    pub(super) fn submit(self: &Arc<Self>, started: Vec<Arc<SharedBatch<W>>>) {
        for batch in started {
            let is_compute = batch.schedule.is_compute;
            let job = self.job(move |call, may_go_on| call.serve(batch, may_go_on));
            if is_compute {
                // A compute batch is never followed by another on its thread, so no job comes back.
                self.pools.spawn_compute(move || drop(job.run(&|| true)));
            } else {
                self.pools.workers.submit(job);
            }
        }
    }

    /// Returns `next` for this worker to run, unless it is a computation: that goes to its own
    /// pool.
    fn keep_unless_compute(
        self: &Arc<Self>,
        next: Arc<SharedBatch<W>>,
    ) -> Option<Arc<SharedBatch<W>>> {
        if next.schedule.is_compute {
            self.submit(vec![next]);
            return None;
        }
        Some(next)
    }

    /// Whether the call may run one more batch at once. A few stuck batches do not count.
    fn has_room(&self, state: &CallState<W>) -> bool {
        let width = self.pools.workers.width.current() + state.stuck.min(STUCK_WORKERS_PER_CALL);
        state.queue.running.len() < width && !self.stop.is_set()
    }
}

/// Hands in the results of a batch that has run, and queues the tasks that it leaves. Returns, and
/// does not queue, its successor: the batch that is best run by the same thread, because it tends
/// to use the directory that the thread has open.
fn retire<W: Work>(
    state: &mut CallState<W>,
    finished: &Arc<SharedBatch<W>>,
    children: Option<Children<W>>,
) -> Option<TaskBatch<W>> {
    let rest = state.queue.hand_in(finished);
    state.queue.finish(finished);
    let Some((first_key, outputs)) = children else { return rest };
    if let Some(rest) = rest {
        state.queue.add(rest);
    }
    let begins_with_small_tasks = matches!(outputs.first(), Some(TaskOutput::SmallTasks(_)));
    let mut children = TaskBatch::from_outputs(first_key, outputs);
    let successor = if begins_with_small_tasks { children.next() } else { None };
    for mut child in children {
        if state.avoids_compute_pool && child.schedule.waits_for_compute_until.is_none() {
            child.schedule.is_compute = false;
        }
        state.queue.add(child);
    }
    successor
}
