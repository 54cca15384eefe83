//! The worker threads, for work that may block on the file system.
//!
//! They start when there is work, take jobs from one channel, and are never joined. A stuck worker
//! no longer counts towards the width, so another starts. If it comes back, the extra one ends.
//! A rayon pool cannot do that, and fails as a whole if one of its threads cannot start.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::{STACK_BYTES, STUCK_AFTER, Width};
use crate::limits::STUCK_WORKERS;
use crate::lock::lock;
use crate::sys::{HookPoint, TestHooks};

/// How long a worker beyond the pool's usual number waits for a job before its thread ends.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);

/// The function that a job calls after each time slice, to show that it is not stuck. It returns
/// `false` if another job waits for the thread.
pub(super) type MayGoOn<'a> = &'a dyn Fn() -> bool;

/// A piece of work for one worker, which must not panic. If it has to give up its thread, it
/// returns a job that goes on with the work.
pub(super) struct WorkerJob(Box<JobFn>);
type JobFn = dyn FnOnce(MayGoOn<'_>) -> Option<WorkerJob> + Send;

impl WorkerJob {
    pub(super) fn new(
        work: impl FnOnce(MayGoOn<'_>) -> Option<WorkerJob> + Send + 'static,
    ) -> Self {
        Self(Box::new(work))
    }

    pub(super) fn run(self, may_go_on: MayGoOn<'_>) -> Option<WorkerJob> {
        (self.0)(may_go_on)
    }
}

enum WorkerMessage {
    Run(WorkerJob),
    Exit,
}

/// When a worker began its time slice, in nanoseconds since the pool was made.
type BusySince = Arc<AtomicU64>;
const IDLE: u64 = u64::MAX;

/// An engine's threads for work that may block on the file system.
pub(crate) struct WorkerPool {
    pub(super) width: Width,
    sender: Sender<WorkerMessage>,
    receiver: Receiver<WorkerMessage>,
    workers: Mutex<Vec<BusySince>>,
    /// When any worker last began a time slice, in nanoseconds since `epoch`.
    latest_job: AtomicU64,
    epoch: Instant,
    is_closed: AtomicBool,
    hooks: TestHooks,
}

impl WorkerPool {
    pub(super) fn new(width: Width, hooks: TestHooks) -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        Self {
            width,
            sender,
            receiver,
            workers: Mutex::default(),
            latest_job: AtomicU64::new(0),
            epoch: Instant::now(),
            is_closed: AtomicBool::new(false),
            hooks,
        }
    }

    /// How many workers run at once, while none waits or is stuck.
    pub(crate) fn base_width(&self) -> usize {
        self.width.base()
    }

    /// Runs `work`, which must not panic, on a worker.
    pub(crate) fn spawn(self: &Arc<Self>, work: impl FnOnce() + Send + 'static) {
        self.submit(WorkerJob::new(|_| {
            work();
            None
        }));
    }

    /// Frees a list of `len` items on a worker, if that would delay the caller's answer.
    pub(crate) fn drop_list(self: &Arc<Self>, list: impl Send + 'static, len: usize) {
        /// The longest list that the calling thread frees itself, which takes about a millisecond.
        const MAX_LEN_TO_DROP_HERE: usize = 10_000;
        if len > MAX_LEN_TO_DROP_HERE {
            self.spawn(move || drop(list));
        }
    }

    pub(super) fn submit(self: &Arc<Self>, job: WorkerJob) {
        // What an earlier call waited for says little about this one.
        if self.width.is_widened() && !self.was_busy(IDLE_TIMEOUT) {
            self.width.reset();
        }
        self.enqueue(job);
        self.spawn_if_needed();
    }

    /// Whether a job has begun within the last `span`.
    pub(crate) fn was_busy(&self, span: Duration) -> bool {
        self.now().saturating_sub(self.latest_job.load(Relaxed)) < span.as_nanos() as u64
    }

    pub(crate) fn stuck_count(&self) -> usize {
        let workers = lock(&self.workers);
        workers.len() - self.live_count(&workers)
    }

    /// Starts a thread, if a job waits and there is room for one.
    pub(super) fn spawn_if_needed(self: &Arc<Self>) {
        let mut workers = lock(&self.workers);
        let idle = workers.iter().filter(|since| since.load(Relaxed) == IDLE).count();
        if idle >= self.receiver.len()
            || self.live_count(&workers) >= self.width.current()
            || workers.len() >= self.width.base() + STUCK_WORKERS
            || self.is_closed.load(Relaxed)
        {
            return;
        }
        // A failure is not remembered: the next job tries again.
        if let Ok(worker) = self.spawn_thread() {
            workers.push(worker);
        }
    }

    /// Runs one waiting job on this thread, if the pool has no worker at all. Returns whether it
    /// did.
    pub(super) fn run_here_if_threadless(&self) -> bool {
        if !lock(&self.workers).is_empty() {
            return false;
        }
        let Ok(WorkerMessage::Run(job)) = self.receiver.try_recv() else { return false };
        if let Some(next) = job.run(&|| false) {
            self.enqueue(next);
        }
        true
    }

    pub(super) fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.drain_and_signal_exit();
    }

    fn enqueue(&self, job: WorkerJob) {
        // The pool holds a receiver, so this cannot fail.
        let _ = self.sender.send(WorkerMessage::Run(job));
        if self.is_closed.load(SeqCst) {
            self.drain_and_signal_exit();
        }
    }

    /// Drops the queued jobs, which hold the pool and would leak it, and tells one worker to end.
    /// Each worker that ends calls this for the next.
    fn drain_and_signal_exit(&self) {
        for message in self.receiver.try_iter().take(self.receiver.len()) {
            drop(message);
        }
        let _ = self.sender.send(WorkerMessage::Exit);
    }

    fn spawn_thread(self: &Arc<Self>) -> std::io::Result<BusySince> {
        self.hooks.at(HookPoint::Spawn, Default::default)?;
        let busy_since = Arc::new(AtomicU64::new(IDLE));
        let (pool, own) = (self.clone(), busy_since.clone());
        let thread = std::thread::Builder::new().name("fossick".into()).stack_size(STACK_BYTES);
        thread.spawn(move || pool.work(&own))?;
        Ok(busy_since)
    }

    fn work(&self, busy_since: &BusySince) {
        let may_go_on = || {
            self.begin_slice(busy_since);
            self.receiver.is_empty()
        };
        let mut is_extra = true;
        loop {
            // Only a thread that may have to end needs a timer.
            let timeout = if is_extra { IDLE_TIMEOUT } else { Duration::MAX };
            let has_idled = match self.receiver.recv_timeout(timeout) {
                Ok(WorkerMessage::Run(job)) => {
                    self.begin_slice(busy_since);
                    if let Some(next) = job.run(&may_go_on) {
                        self.enqueue(next);
                    }
                    busy_since.store(IDLE, Relaxed);
                    false
                }
                Err(RecvTimeoutError::Timeout) => true,
                Ok(WorkerMessage::Exit) | Err(RecvTimeoutError::Disconnected) => break,
            };
            let mut workers = lock(&self.workers);
            is_extra = workers.len() > self.width.base();
            if has_idled {
                self.width.reset();
            }
            if is_extra && self.live_count(&workers) > self.width.current() {
                workers.retain(|other| !Arc::ptr_eq(other, busy_since));
                break;
            }
        }
        if self.is_closed.load(SeqCst) {
            self.drain_and_signal_exit();
        }
    }

    fn begin_slice(&self, busy_since: &BusySince) {
        let now = self.now();
        busy_since.store(now, Relaxed);
        self.latest_job.store(now, Relaxed);
    }

    /// How many of `workers` are not stuck.
    fn live_count(&self, workers: &[BusySince]) -> usize {
        let stuck_before = self.now().saturating_sub(STUCK_AFTER.as_nanos() as u64);
        workers.iter().filter(|since| since.load(Relaxed) >= stuck_before).count()
    }

    fn now(&self) -> u64 {
        self.epoch.elapsed().as_nanos() as u64
    }
}
