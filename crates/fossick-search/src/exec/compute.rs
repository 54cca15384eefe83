//! The rayon pool, for long computations: PDF pages, documents, images and indexing.
//!
//! A job cannot be interrupted, and a rayon pool cannot grow. So if all its threads are stuck, the
//! pool is abandoned and another is built. Jobs wait in a channel of ours, because rayon's queue
//! can neither be moved to the new pool nor be asked whether a job waits.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use rayon_core::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::STACK_BYTES;
use crate::limits::STUCK_WORKERS;
use crate::lock::lock;
use crate::sys::{HookPoint, TestHooks};

/// How long a job may run before its thread counts as stuck. Rendering an ordinary PDF can take a
/// second or two.
const ABANDON_AFTER: Duration =
    if cfg!(test) { super::STUCK_AFTER } else { Duration::from_secs(3) };

type ComputeJob = Box<dyn FnOnce() + Send>;

/// An engine's threads for long computations: a rayon pool that is replaced if it gets stuck.
pub(crate) struct ComputePool {
    /// How many threads each rayon pool has.
    width: usize,
    sender: Sender<ComputeJob>,
    receiver: Receiver<ComputeJob>,
    state: Mutex<ComputeState>,
    hooks: TestHooks,
}

#[derive(Default)]
struct ComputeState {
    /// The rayon pool that takes new jobs. `None` until its threads have started.
    current: Option<(ThreadPool, Arc<Activity>)>,
    /// The pools that were replaced because they were stuck. Each lives until its last job returns.
    abandoned: Vec<Weak<Activity>>,
    is_closed: bool,
}

/// What one rayon pool's threads are doing.
struct Activity {
    /// When each thread began its current job, or `None` if it is idle.
    busy_since: Mutex<Vec<Option<Instant>>>,
    is_abandoned: AtomicBool,
}

impl ComputePool {
    pub(super) fn new(width: usize, hooks: TestHooks) -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        Self { width, sender, receiver, state: Mutex::default(), hooks }
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// Starts the threads unless they run already, and says whether there are any.
    pub(crate) fn start(&self) -> bool {
        let mut state = lock(&self.state);
        if state.current.is_none() && !state.is_closed {
            state.current = self.build();
        }
        state.current.is_some()
    }

    /// Queues `job` behind the others. It is dropped if the pool has not started, or has closed.
    pub(crate) fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        let state = lock(&self.state);
        if let Some((pool, activity)) = &state.current {
            let _ = self.sender.send(Box::new(job));
            self.run_next_job(pool, activity);
        }
    }

    pub(crate) fn has_waiting_jobs(&self) -> bool {
        !self.receiver.is_empty()
    }

    /// Moves the waiting jobs to a new pool, if every thread of this one is stuck.
    pub(super) fn replace_if_stuck(&self) {
        if !self.has_waiting_jobs() {
            return;
        }
        let mut state = lock(&self.state);
        state.abandoned.retain(|activity| activity.strong_count() > 0);
        let is_stuck =
            state.current.as_ref().is_some_and(|(_, activity)| activity.is_busy_for(ABANDON_AFTER));
        if !is_stuck || (state.abandoned.len() + 1) * self.width > STUCK_WORKERS {
            return;
        }
        let Some((pool, activity)) = self.build() else { return };
        for _ in 0..self.receiver.len() {
            self.run_next_job(&pool, &activity);
        }
        if let Some((_, old)) = state.current.replace((pool, activity)) {
            old.is_abandoned.store(true, Relaxed);
            state.abandoned.push(Arc::downgrade(&old));
        }
    }

    pub(super) fn close(&self) {
        *lock(&self.state) = ComputeState { is_closed: true, ..ComputeState::default() };
        // Queued jobs hold this pool, and would leak it.
        for job in self.receiver.try_iter() {
            drop(job);
        }
    }

    /// Has `pool` take one job from the channel, when it has a free thread.
    fn run_next_job(&self, pool: &ThreadPool, activity: &Arc<Activity>) {
        let (jobs, activity) = (self.receiver.clone(), activity.clone());
        pool.spawn_fifo(move || {
            if activity.is_abandoned.load(Relaxed) {
                return;
            }
            if let Ok(job) = jobs.try_recv() {
                activity.mark_this_thread(Some(Instant::now()));
                // rayon aborts the process if a job panics.
                let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(job));
                activity.mark_this_thread(None);
            }
        });
    }

    fn build(&self) -> Option<(ThreadPool, Arc<Activity>)> {
        let spawn_thread = |thread: ThreadBuilder| {
            self.hooks.at(HookPoint::Spawn, Default::default)?;
            let builder = std::thread::Builder::new().name("fossick-compute".into());
            builder.stack_size(STACK_BYTES).spawn(|| thread.run())?;
            Ok(())
        };
        let builder = ThreadPoolBuilder::new().num_threads(self.width).spawn_handler(spawn_thread);
        let activity = Activity {
            busy_since: Mutex::new(vec![None; self.width]),
            is_abandoned: AtomicBool::new(false),
        };
        Some((builder.build().ok()?, Arc::new(activity)))
    }
}

impl Activity {
    fn mark_this_thread(&self, busy_since: Option<Instant>) {
        if let Some(thread) = rayon_core::current_thread_index() {
            lock(&self.busy_since)[thread] = busy_since;
        }
    }

    fn is_busy_for(&self, time: Duration) -> bool {
        let threads = lock(&self.busy_since);
        threads.iter().all(|since| since.is_some_and(|since| since.elapsed() > time))
    }
}
