//! The engine's threads.
//!
//! They start when there is work, take the calls' jobs in turn from one channel, and are never
//! joined. One that is stuck stops counting towards the width, so another starts; if it comes back,
//! the extra one leaves. A rayon pool can do neither, and fails whole if one thread cannot start.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use crate::limits::STUCK_WORKERS;
use crate::lock::lock;
use crate::seams::{Moment, Seams};

/// Room for the recursive parsers of documents. Only what is touched takes memory.
const STACK_BYTES: usize = 8 << 20;
const IDLE: u64 = u64::MAX;

pub(crate) trait Job: Send + Sync {
    /// Works for one slice, and says whether it wants another. It must not panic.
    fn run(self: Arc<Self>) -> bool;
}

/// A job that is done in one go.
struct Once(Mutex<Option<Box<dyn FnOnce() + Send>>>);

impl Job for Once {
    fn run(self: Arc<Self>) -> bool {
        let work = lock(&self.0).take();
        if let Some(work) = work {
            work();
        }
        false
    }
}

pub(crate) struct Pool {
    pub(crate) width: usize,
    /// A worker that has not come back from a job in this time is taken to be stuck.
    stall: Duration,
    /// `None` tells a worker to leave.
    sender: Sender<Option<Arc<dyn Job>>>,
    queue: Receiver<Option<Arc<dyn Job>>>,
    /// When each worker began its slice, or `IDLE`.
    workers: Mutex<Vec<Arc<AtomicU64>>>,
    latest_slice: AtomicU64,
    epoch: Instant,
    is_closed: AtomicBool,
    seams: Seams,
}

impl Pool {
    pub(crate) fn new(width: usize, stall: Duration, seams: Seams) -> Arc<Self> {
        let (sender, queue) = crossbeam_channel::unbounded();
        Arc::new(Self {
            width,
            stall,
            sender,
            queue,
            workers: Mutex::default(),
            latest_slice: AtomicU64::new(0),
            epoch: Instant::now(),
            is_closed: AtomicBool::new(false),
            seams,
        })
    }

    pub(crate) fn submit(self: &Arc<Self>, job: Arc<dyn Job>) {
        // The pool holds a receiver, so this cannot fail.
        let _ = self.sender.send(Some(job));
        // A worker may hand on a job after the engine has gone. Left in the queue, it would leak.
        if self.is_closed.load(SeqCst) {
            self.pass_on_closing();
        }
        self.staff();
    }

    /// Runs `work` on a worker. It must not panic.
    pub(crate) fn spawn(self: &Arc<Self>, work: impl FnOnce() + Send + 'static) {
        self.submit(Arc::new(Once(Mutex::new(Some(Box::new(work))))));
    }

    /// Called by waiting callers: replaces stuck workers. If no thread at all can be had, it runs
    /// one slice on the calling thread, and returns `true`.
    pub(crate) fn tend(self: &Arc<Self>) -> bool {
        if self.staff() {
            return false;
        }
        let Ok(Some(job)) = self.queue.try_recv() else { return false };
        if job.clone().run() {
            let _ = self.sender.send(Some(job));
        }
        true
    }

    /// Whether a call has been served within the last `span`.
    pub(crate) fn was_busy(&self, span: Duration) -> bool {
        self.now().saturating_sub(self.latest_slice.load(Relaxed)) < span.as_nanos() as u64
    }

    /// Tells the workers to leave, and does not wait for them.
    pub(crate) fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.pass_on_closing();
    }

    /// Drops the queued jobs, which hold the pool, and wakes the next worker to do the same.
    fn pass_on_closing(&self) {
        self.queue.try_iter().take(self.queue.len()).for_each(drop);
        let _ = self.sender.send(None);
    }

    /// Starts a thread if a job waits and there is room. Returns whether there is any thread.
    fn staff(self: &Arc<Self>) -> bool {
        let mut workers = lock(&self.workers);
        let idle = workers.iter().filter(|since| since.load(Relaxed) == IDLE).count();
        if idle < self.queue.len()
            && self.able(&workers) < self.width
            && workers.len() < self.width + STUCK_WORKERS
            && !self.is_closed.load(Relaxed)
        {
            let since = Arc::new(AtomicU64::new(IDLE));
            let (pool, own) = (self.clone(), since.clone());
            let thread = std::thread::Builder::new().name("fossick".into()).stack_size(STACK_BYTES);
            let spawn = |()| thread.spawn(move || pool.work(&own));
            // A failure is not remembered: the next job tries again.
            if self.seams.at(Moment::Spawn, Default::default).and_then(spawn).is_ok() {
                workers.push(since);
            }
        }
        !workers.is_empty()
    }

    fn work(&self, since: &Arc<AtomicU64>) {
        while let Ok(Some(job)) = self.queue.recv() {
            loop {
                let now = self.now();
                since.store(now, Relaxed);
                self.latest_slice.store(now, Relaxed);
                if !job.clone().run() {
                    drop(job);
                    break;
                }
                if !self.queue.is_empty() && !self.is_closed.load(Relaxed) {
                    let _ = self.sender.send(Some(job));
                    break;
                }
            }
            since.store(IDLE, Relaxed);
            let mut workers = lock(&self.workers);
            if workers.len() > self.width && self.able(&workers) > self.width {
                workers.retain(|other| !Arc::ptr_eq(other, since));
                break;
            }
        }
        if self.is_closed.load(SeqCst) {
            self.pass_on_closing();
        }
    }

    /// How many of `workers` are not stuck.
    fn able(&self, workers: &[Arc<AtomicU64>]) -> usize {
        let stuck_before = self.now().saturating_sub(self.stall.as_nanos() as u64);
        workers.iter().filter(|since| since.load(Relaxed) >= stuck_before).count()
    }

    fn now(&self) -> u64 {
        self.epoch.elapsed().as_nanos() as u64
    }
}
