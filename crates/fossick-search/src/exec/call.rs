//! One call as its threads share it, and the loop in which a worker runs the call's batches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use crossbeam_channel::Sender;

use super::batch::{OrderKey, TaskBatch};
use super::pool::{MayGoOn, WorkerJob};
use super::queue::{OrderedQueue, SharedBatch};
use super::task::TaskOutput;
use super::{Pools, Stop, TIME_SLICE, TaskContext, Work};
use crate::error::{Error, ErrorKind};
use crate::lock::lock;

/// One call, as the caller and the workers share it.
pub(super) struct RunningCall<W: Work> {
    /// The grep or listing whose tasks the call runs. It is set by the call's first job.
    pub(super) work: OnceLock<W>,
    pub(super) stop: Arc<Stop>,
    pub(super) pools: Pools,
    pub(super) state: Mutex<CallState<W>>,
    /// The channel on which the caller sleeps until there is something to take.
    wakeup: Sender<()>,
    span: tracing::Span,
}

/// The part of a call that changes, under its one lock.
pub(super) struct CallState<W: Work> {
    pub(super) queue: OrderedQueue<W>,
    /// The first error or panic of any task, which ends the call.
    pub(super) failure: Option<Error>,
    /// Other calls keep the compute pool busy, so this call runs its computations on the workers.
    pub(super) avoids_compute_pool: bool,
    /// How many running batches were stuck when the caller last looked.
    pub(super) stuck: usize,
    /// Until this time, a few new items do not wake the caller.
    pub(super) caller_rests_until: Instant,
}

/// The child tasks that one task added, with the results between them, and the key of the first.
pub(super) type Children<W> = (OrderKey, Vec<TaskOutput<W>>);

/// How a job ended: with an error, or with the job that takes up its work if it gave up its thread.
type JobResult = Result<Option<WorkerJob>, Error>;

impl<W: Work> RunningCall<W> {
    /// Starts a call. `set_up` runs on a worker: it makes the work, and spawns its first tasks.
    pub(super) fn start(
        pools: Pools,
        stop: Arc<Stop>,
        wakeup: Sender<()>,
        set_up: impl FnOnce(&mut TaskContext<'_, W>) -> Result<W, Error> + Send + 'static,
    ) -> Arc<Self> {
        // An empty batch stands for the set-up, so that the call does not look complete meanwhile.
        let (mut queue, mut root) = (OrderedQueue::new(), TaskBatch::with_capacity(0));
        root.key = OrderKey::root();
        let root = queue.start_now(root);

        let state = Mutex::new(CallState {
            queue,
            failure: None,
            avoids_compute_pool: false,
            stuck: 0,
            caller_rests_until: Instant::now(),
        });
        let span = tracing::Span::current();
        let call = Arc::new(Self { work: OnceLock::new(), stop, pools, state, wakeup, span });
        call.pools.workers.submit(call.job(move |call, may_go_on| {
            call.stop.check_deadline()?;
            let mut context = TaskContext::new(&root.batch, Instant::now());
            let work = set_up(&mut context)?;
            call.work.get_or_init(|| work);
            context.save_results(&mut lock(&root.batch));
            match call.finish(&root, Some((OrderKey::root(), context.outputs))) {
                Some(first) => call.serve(first, may_go_on),
                None => Ok(None),
            }
        }));
        call
    }

    /// Makes a job for a pool that runs `body`, and ends the call if that fails or panics.
    pub(super) fn job(
        self: &Arc<Self>,
        body: impl FnOnce(&Arc<Self>, MayGoOn<'_>) -> JobResult + Send + 'static,
    ) -> WorkerJob {
        let call = self.clone();
        WorkerJob::new(move |may_go_on| {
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
            call.wake_caller();
            None
        })
    }

    pub(super) fn wake_caller(&self) {
        // This fails if a wake-up is pending already, or the caller has gone.
        let _ = self.wakeup.try_send(());
    }

    /// Runs the batch `running` and then further ones, until none is left or another call needs the
    /// thread. In that case, returns a job that takes up the work later.
    pub(super) fn serve(
        self: &Arc<Self>,
        mut running: Arc<SharedBatch<W>>,
        may_go_on: MayGoOn<'_>,
    ) -> JobResult {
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

    /// Runs the tasks of `batch` until one adds child tasks, or it is time to pause, or none is
    /// left. Returns the children.
    fn run_batch(
        &self,
        work: &W,
        batch: &Mutex<TaskBatch<W>>,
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
}
