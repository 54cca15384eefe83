//! The workers' side of a call: run a batch, send its results, queue its children, take the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::batch::{Batch, Key};
use super::pool::{Job, MayGoOn};
use super::queue::{OrderedQueue, SharedBatch};
use super::task::{HAND_IN_BYTES, Output};
use super::{Pools, Results, Stop, TIME_SLICE, TaskContext, Work};
use crate::error::{Error, ErrorKind};
use crate::lock::lock;

/// Waking the caller takes a core from a worker. So the time between wake-ups is a sixteenth of
/// the call's age, within these bounds.
const MIN_WAKEUP_GAP: Duration = Duration::from_micros(100);
const MAX_WAKEUP_GAP: Duration = Duration::from_millis(4);

/// One call, as the caller and the workers share it.
pub(super) struct Call<W: Work> {
    /// Set by the call's first job.
    pub(super) work: OnceLock<W>,
    pub(super) stop: Arc<Stop>,
    pub(super) pools: Pools,
    pub(super) state: Mutex<State<W>>,
    results: Sender<(Key, W::Results)>,
    /// The caller sleeps on this, and not on `results`, so that not every result wakes it.
    wakeup: Sender<()>,
    began: Instant,
    span: tracing::Span,
}

pub(super) struct State<W: Work> {
    pub(super) queue: OrderedQueue<W>,
    pub(super) failure: Option<Error>,
    /// The keys of the results with items that have been sent, and not yet given to the caller.
    pub(super) undelivered: BinaryHeap<Reverse<Key>>,
    /// Other calls keep the compute pool busy, so this one does without it.
    pub(super) avoids_compute_pool: bool,
    /// How many running batches were stuck when the caller last looked.
    pub(super) stuck: usize,
    next_wakeup: Instant,
}

/// What a task made after its leading results, and the key for the first of it.
type Children<W> = (Key, Vec<Output<W>>);

impl<W: Work> Call<W> {
    /// `set_up` runs on a worker. It makes the work, and spawns its first tasks.
    pub(super) fn start(
        pools: Pools,
        stop: Arc<Stop>,
        (results, wakeup): (Sender<(Key, W::Results)>, Sender<()>),
        set_up: impl FnOnce(&mut TaskContext<'_, W>) -> Result<W, Error> + Send + 'static,
    ) -> Arc<Self> {
        // An empty batch stands for the set-up, so that the call does not look complete meanwhile.
        let (mut queue, mut root) = (OrderedQueue::new(), Batch::with_capacity(0));
        root.key = Key::root();
        let root = queue.start_now(root);

        let began = Instant::now();
        let state = State {
            queue,
            failure: None,
            undelivered: BinaryHeap::new(),
            avoids_compute_pool: false,
            stuck: 0,
            next_wakeup: began,
        };
        let call = Arc::new(Self {
            work: OnceLock::new(),
            stop,
            pools,
            state: Mutex::new(state),
            results,
            wakeup,
            began,
            span: tracing::Span::current(),
        });
        call.pools.workers.submit(call.job(move |call, may_go_on| {
            call.stop.check_deadline()?;
            let mut context = TaskContext::new(&root.batch, Instant::now());
            let work = set_up(&mut context)?;
            call.work.get_or_init(|| work);
            context.save_results(&mut lock(&root.batch));
            match call.finish(&root, Some((Key::root(), context.outputs))) {
                Some(first) => call.serve(first, may_go_on),
                None => Ok(None),
            }
        }));
        call
    }

    /// A job that runs `body`, and ends the call if that fails or panics.
    pub(super) fn job(
        self: &Arc<Self>,
        body: impl FnOnce(&Arc<Self>, MayGoOn<'_>) -> Result<Option<Job>, Error> + Send + 'static,
    ) -> Job {
        let call = self.clone();
        Job::new(move |may_go_on| {
            let _entered = call.span.enter();
            let error = match catch_unwind(AssertUnwindSafe(|| body(&call, may_go_on))) {
                Ok(Ok(next)) => return next,
                Ok(Err(error)) => error,
                Err(panic) => Error::from_panic(&*panic),
            };
            // The batch stays in the queue as running, so the call can never look complete.
            let was_told_to_stop = error.kind() == ErrorKind::Cancelled && call.stop.is_set();
            if !was_told_to_stop {
                lock(&call.state).failure.get_or_insert(error);
            }
            call.stop.set();
            let _ = call.wakeup.try_send(());
            None
        })
    }

    /// Runs `running` and further batches, until none is left or another job needs the thread. In
    /// that case, returns the job that goes on.
    pub(super) fn serve(
        self: &Arc<Self>,
        mut running: Arc<SharedBatch<W>>,
        may_go_on: MayGoOn<'_>,
    ) -> Result<Option<Job>, Error> {
        self.stop.check_deadline()?;
        let work = self.work.get().expect("batches start after the set-up");
        let (mut local, width) = (work.local(), &self.pools.workers.width);
        let mut slice = width.first_slice();
        let mut now = slice.start;
        loop {
            let slice_end = slice.start + TIME_SLICE;
            running.started_at.get_or_init(|| now);
            let children = self.run_batch(work, &running.batch, &mut local, slice_end)?;
            now = Instant::now();
            let is_slice_over = now >= slice_end;
            if is_slice_over && !running.schedule.is_compute {
                slice = width.next_slice(&slice);
            }
            match self.finish(&running, children) {
                Some(next) => running = next,
                None => return Ok(None),
            }
            if is_slice_over {
                self.stop.check_deadline()?;
                if !may_go_on() {
                    return Ok(Some(
                        self.job(move |call, may_go_on| call.serve(running, may_go_on)),
                    ));
                }
            }
        }
    }

    /// Runs tasks until one has children, or it is time to pause, or none is left.
    fn run_batch(
        &self,
        work: &W,
        batch: &Mutex<Batch<W>>,
        local: &mut W::Local<'_>,
        slice_end: Instant,
    ) -> Result<Option<Children<W>>, Error> {
        let mut context = TaskContext::new(batch, slice_end);
        let mut next = lock(batch).next_task();
        while let Some((task, position)) = next {
            self.stop.check()?;
            let outcome = work.run(task, local, &mut context);
            let mut batch = lock(batch);
            let should_pause = context.save_results(&mut batch);
            outcome?;
            // One batch in the place of a finished one needs no trip through the queue. Its first
            // task must start under this lock, since it may have the key of results not yet sent.
            if batch.len() == 0
                && !should_pause
                && let Some(children) = context.take_only_batch()
            {
                batch.continue_with(position, children);
            }
            if !context.outputs.is_empty() {
                return Ok(Some((batch.first_child_key(position), context.outputs)));
            }
            if should_pause {
                break;
            }
            next = batch.next_task();
        }
        Ok(None)
    }

    /// Hands in what a batch made. Returns the batch for this thread to run next, and sends as
    /// many others as may start to the pool.
    fn finish(
        self: &Arc<Self>,
        running: &Arc<SharedBatch<W>>,
        children: Option<Children<W>>,
    ) -> Option<Arc<SharedBatch<W>>> {
        let mut state = lock(&self.state);
        let rest = self.hand_in_results(&mut state, running);
        state.queue.finish(running);
        let can_go_on = !running.schedule.is_compute && self.has_room(&state);
        let mut next = None;
        if let Some(rest) = rest {
            if children.is_none() && can_go_on && state.queue.can_run_ahead() {
                next = Some(state.queue.start_now(rest));
            } else {
                state.queue.add(rest);
            }
        }
        if let Some((first_key, outputs)) = children {
            // Small tasks tend to use what their parent has just opened, so this worker keeps them.
            let mut keeps_first = can_go_on
                && matches!(outputs.first(), Some(Output::SmallTasks(_)))
                && state.queue.can_run_ahead();
            for mut child in Batch::from_outputs(first_key, outputs) {
                if keeps_first {
                    next = Some(state.queue.start_now(child));
                    keeps_first = false;
                } else if child.len() > 0 {
                    if state.avoids_compute_pool && child.schedule.waits_for_compute_until.is_none()
                    {
                        child.schedule.is_compute = false;
                    }
                    state.queue.add(child);
                } else {
                    self.send(&mut state, child.key, child.results);
                }
            }
        }
        if can_go_on && next.is_none() {
            next = state.queue.start_next_or_steal();
        }
        let should_wake = self.should_wake_caller(&mut state);
        // Workers that mostly wait are worth having for even one file each.
        let width = &self.pools.workers.width;
        let is_widened = width.current() > width.base();
        let start =
            if is_widened { OrderedQueue::start_next_or_steal } else { OrderedQueue::start_next };
        self.dispatch(state, start);
        if should_wake {
            let _ = self.wakeup.try_send(());
        }
        if let Some(compute) = next.take_if(|next| next.schedule.is_compute) {
            self.submit(compute);
        }
        next
    }

    /// Sends a running batch's results so far, and queues its unstarted tasks again.
    pub(super) fn hand_in(&self, state: &mut State<W>, running: &SharedBatch<W>) {
        if let Some(rest) = self.hand_in_results(state, running) {
            state.queue.add(rest);
        }
    }

    /// Sends a running batch's results so far, and takes out its unstarted tasks.
    fn hand_in_results(&self, state: &mut State<W>, running: &SharedBatch<W>) -> Option<Batch<W>> {
        let mut batch = lock(&running.batch);
        if !batch.results.is_empty() {
            self.send(state, running.key.clone(), std::mem::take(&mut batch.results));
        }
        batch.split_off(0)
    }

    fn send(&self, state: &mut State<W>, key: Key, results: W::Results) {
        state.queue.held_bytes += results.bytes();
        state.queue.unread_bytes += results.bytes();
        if results.has_items() {
            state.undelivered.push(Reverse(key.clone()));
        }
        // It fails only if the caller has gone.
        let _ = self.results.send((key, results));
    }

    fn should_wake_caller(&self, state: &mut State<W>) -> bool {
        if state.queue.running.is_empty() || state.queue.unread_bytes >= HAND_IN_BYTES {
            return true;
        }
        let Some(Reverse(first_item)) = state.undelivered.peek() else { return false };
        if Some(first_item) > state.queue.first_unfinished() {
            return false;
        }
        let now = Instant::now();
        if now < state.next_wakeup {
            return false;
        }
        state.next_wakeup = now + ((now - self.began) / 16).clamp(MIN_WAKEUP_GAP, MAX_WAKEUP_GAP);
        true
    }
}
