//! Computing numbered pieces on several threads, and delivering them in order.
//!
//! The reading thread shares the pieces with helpers, which are jobs on the host's [`Pool`]. Each
//! piece is claimed by one thread. A helper may never start, so the reading thread waits only for a
//! piece that a helper has claimed.
//!
//! Only the reading thread can deliver, and a piece such as a PDF page cannot be interrupted. So
//! that thread never works ahead: a slow page would hold back the finished ones before it, and a
//! timeout would lose them. It claims only the piece that is next to be delivered. To keep it busy,
//! the helpers leave it one piece in every `threads`, and take those only when no others are left.

use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::{Error, Host, Pool};

/// How often a waiting read checks whether to stop. A finished piece wakes it at once.
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Computes the pieces `0..count` on up to `threads` threads, and passes them to `deliver` in order,
/// until that fails.
///
/// This thread computes with `compute`. Each helper runs `help`, which sets up whatever it keeps
/// from piece to piece and calls [`Pieces::compute_with`].
pub(crate) fn in_order<T: Send + 'static, E: From<Error>>(
    host: &dyn Host,
    count: usize,
    threads: usize,
    mut compute: impl FnMut(usize) -> T,
    help: impl Fn(&dyn Host, &Pieces<T>) + Send + Sync + 'static,
    mut deliver: impl FnMut(usize, T) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.min(count);
    let pool = if threads > 1 { host.pool() } else { None };
    let Some(pool) = pool else {
        for index in 0..count {
            deliver(index, compute(index))?;
        }
        return Ok(());
    };

    let (sender, receiver) = mpsc::channel();
    let shared = Arc::new(Shared { pieces: Pieces::new(count, threads, sender), pool, help });
    for _ in 1..threads {
        // Weak, so that a job that is still queued after the read keeps none of its memory.
        let weak = Arc::downgrade(&shared);
        shared.pool.spawn(Box::new(move || {
            if let Some(shared) = weak.upgrade() {
                (shared.help)(&*shared.pool, &shared.pieces);
            }
        }));
    }

    let mut inbox = Inbox { receiver, arrived: HashMap::new() };
    let mut deliver_all = || {
        for index in 0..count {
            let is_ours = shared.pieces.claim(index);
            let piece = if is_ours { compute(index) } else { inbox.wait_for(index, host)? };
            deliver(index, piece)?;
        }
        Ok(())
    };
    let result = deliver_all();
    // After an early end, the helpers must start no more pieces.
    shared.pieces.unclaimed().clear();
    result
}

struct Shared<T, H> {
    pieces: Pieces<T>,
    pool: Arc<dyn Pool>,
    help: H,
}

/// A piece's index, and its result or the panic that it caused.
type Finished<T> = (usize, thread::Result<T>);

/// The work that is left.
pub(crate) struct Pieces<T> {
    /// In the order in which helpers claim them.
    unclaimed: Mutex<VecDeque<usize>>,
    sender: Sender<Finished<T>>,
}

impl<T> Pieces<T> {
    fn new(count: usize, threads: usize, sender: Sender<Finished<T>>) -> Self {
        // The reading thread is left the first two pieces. That puts the helpers one piece ahead, so
        // that it seldom has to wait for them.
        let is_for_reader = |&index: &usize| index == 0 || (index - 1).is_multiple_of(threads);
        let (for_reader, mut order): (VecDeque<_>, VecDeque<_>) =
            (0..count).partition(is_for_reader);
        // It works through its pieces from the front, so helpers take them from the back.
        order.extend(for_reader.into_iter().rev());
        Self { unclaimed: Mutex::new(order), sender }
    }

    /// Claims and computes pieces until none is left.
    pub(crate) fn compute_with(&self, mut compute: impl FnMut(usize) -> T) {
        while let Some(index) = self.claim_next() {
            let result = catch_unwind(AssertUnwindSafe(|| compute(index)));
            if self.sender.send((index, result)).is_err() {
                return;
            }
        }
    }

    fn claim_next(&self) -> Option<usize> {
        self.unclaimed().pop_front()
    }

    /// Returns false if a helper has claimed the piece.
    fn claim(&self, index: usize) -> bool {
        let mut unclaimed = self.unclaimed();
        let Some(position) = unclaimed.iter().position(|&it| it == index) else { return false };
        unclaimed.remove(position);
        true
    }

    fn unclaimed(&self) -> MutexGuard<'_, VecDeque<usize>> {
        self.unclaimed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The pieces that helpers have finished.
struct Inbox<T> {
    receiver: Receiver<Finished<T>>,
    arrived: HashMap<usize, thread::Result<T>>,
}

impl<T> Inbox<T> {
    fn wait_for(&mut self, index: usize, host: &dyn Host) -> Result<T, Error> {
        loop {
            match self.arrived.remove(&index) {
                Some(Ok(piece)) => return Ok(piece),
                Some(Err(panic)) => resume_unwind(panic),
                None => {}
            }
            if let Ok((index, result)) = self.receiver.recv_timeout(STOP_CHECK_INTERVAL) {
                self.arrived.insert(index, result);
            } else {
                host.check_stop()?;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::*;

    type Job = Box<dyn FnOnce() + Send>;

    /// A host that sends its jobs to the test.
    #[derive(Clone)]
    struct TestHost {
        jobs: Sender<Job>,
        is_stopped: Arc<AtomicBool>,
    }

    fn host() -> (TestHost, Receiver<Job>) {
        let (jobs, queue) = mpsc::channel();
        (TestHost { jobs, is_stopped: Arc::default() }, queue)
    }

    impl Host for TestHost {
        fn should_stop(&self) -> bool {
            self.is_stopped.load(Relaxed)
        }

        fn reserve(&self, _: usize) -> Result<(), Error> {
            Ok(())
        }

        fn pool(&self) -> Option<Arc<dyn Pool>> {
            Some(Arc::new(self.clone()))
        }
    }

    impl Pool for TestHost {
        fn spawn(&self, job: Job) {
            self.jobs.send(job).unwrap();
        }
    }

    #[test]
    fn it_finishes_if_no_job_starts_and_the_jobs_then_hold_nothing() {
        let (host, queue) = host();
        let document = Arc::new(());
        let for_helpers = Arc::clone(&document);
        let help = move |_: &dyn Host, _: &Pieces<usize>| panic!("too late for {for_helpers:?}");
        let mut delivered = Vec::new();
        let deliver = |_, piece| {
            delivered.push(piece);
            Ok::<_, Error>(())
        };
        in_order(&host, 5, 3, |index| index * 10, help, deliver).unwrap();
        assert_eq!(delivered, [0, 10, 20, 30, 40]);
        assert_eq!(Arc::strong_count(&document), 1);
        let late_jobs: Vec<_> = queue.try_iter().collect();
        assert_eq!(late_jobs.len(), 2);
        for job in late_jobs {
            job();
        }
    }

    #[test]
    fn pieces_that_a_helper_finishes_early_are_delivered_in_order() {
        let (host, queue) = host();
        let compute = |index| {
            queue.recv().unwrap()();
            format!("reader {index}")
        };
        let help = |_: &dyn Host, pieces: &Pieces<_>| {
            pieces.compute_with(|index| format!("helper {index}"));
        };
        let mut delivered = Vec::new();
        let deliver = |_, piece| {
            delivered.push(piece);
            Ok::<_, Error>(())
        };
        in_order(&host, 4, 2, compute, help, deliver).unwrap();
        assert_eq!(delivered, ["reader 0", "helper 1", "helper 2", "helper 3"]);
    }

    #[test]
    fn a_stuck_helper_is_waited_for_only_until_a_stop_and_nothing_is_computed_ahead() {
        let (host, queue) = host();
        // Each side waits here twice: once the helper has claimed piece 2, and once the read has ended.
        let barrier = Arc::new(std::sync::Barrier::new(2));
        let helpers_barrier = Arc::clone(&barrier);
        let help = move |_: &dyn Host, pieces: &Pieces<()>| {
            pieces.compute_with(|_| {
                helpers_barrier.wait();
                helpers_barrier.wait();
            });
        };
        let mut helper = None;
        let compute = |index| {
            if index == 0 {
                helper = Some(thread::spawn(queue.recv().unwrap()));
                barrier.wait();
            } else {
                assert_eq!(index, 1);
                host.is_stopped.store(true, Relaxed);
            }
        };
        let deliver = |_, ()| Ok(());
        assert_eq!(in_order(&host, 4, 2, compute, help, deliver), Err(Error::stopped()));
        barrier.wait();
        helper.unwrap().join().unwrap();
    }
}
