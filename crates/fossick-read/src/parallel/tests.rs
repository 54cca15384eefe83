//! Reads on a real rayon pool, with pieces that end when a test lets them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::*;

#[derive(Clone)]
struct RayonHost {
    pool: Arc<ThreadPool>,
    is_stopped: Arc<AtomicBool>,
}

impl RayonHost {
    fn new(threads: usize) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
        Self { pool: Arc::new(pool.unwrap()), is_stopped: Arc::default() }
    }

    /// Reads on two threads, and returns the pieces that were delivered and how the read ended.
    fn read<T: Send + 'static>(
        &self,
        count: usize,
        compute: impl FnMut(usize) -> T,
        help: impl Fn(&dyn Host, &Pieces<T>) + Send + Sync + 'static,
    ) -> (Vec<T>, Result<(), Error>) {
        let mut delivered = Vec::new();
        let end = in_order(self, count, 2, compute, help, |_, piece| {
            delivered.push(piece);
            Ok(())
        });
        (delivered, end)
    }
}

impl Host for RayonHost {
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

impl Pool for RayonHost {
    fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
        self.pool.spawn_fifo(job);
    }
}

/// An event that threads can wait for. A clone is the same event.
#[derive(Clone, Default)]
struct Signal(Arc<std::sync::OnceLock<()>>);

impl Signal {
    fn raise(&self) {
        self.0.get_or_init(|| ());
    }

    fn wait(&self) {
        self.0.wait();
    }
}

/// Runs `read` in a job that `spawn` starts, and fails the test if it does not return.
fn returned<T: Send + 'static>(
    spawn: impl FnOnce(Box<dyn FnOnce() + Send>),
    read: impl FnOnce() -> T + Send + 'static,
) -> T {
    let (sender, receiver) = mpsc::channel();
    spawn(Box::new(move || sender.send(read()).unwrap()));
    receiver.recv_timeout(Duration::from_secs(20)).expect("the read returns")
}

fn on_new_thread(job: Box<dyn FnOnce() + Send>) {
    std::thread::spawn(job);
}

/// Queues another call's page, which does not end before `released`, and waits until it has begun.
fn start_endless_page(host: &RayonHost, released: &Signal) {
    let began = Signal::default();
    let (page_began, released) = (began.clone(), released.clone());
    host.pool.spawn(move || {
        page_began.raise();
        released.wait();
    });
    began.wait();
}

#[test]
fn a_read_ends_while_another_call_holds_the_whole_pool_and_its_queued_job_holds_nothing() {
    let (host, released, document) = (RayonHost::new(1), Signal::default(), Arc::new(()));
    start_endless_page(&host, &released);
    let for_helpers = Arc::clone(&document);
    let help = move |_: &dyn Host, _: &Pieces<usize>| panic!("too late for {for_helpers:?}");
    let read = returned(on_new_thread, move || host.read(5, |index| index * 10, help));
    assert_eq!(read, (vec![0, 10, 20, 30, 40], Ok(())));
    assert_eq!(Arc::strong_count(&document), 1);
    released.raise();
}

#[test]
fn a_read_on_the_pool_delivers_in_order_and_runs_no_page_of_another_call() {
    let (host, released, has_helped) = (RayonHost::new(2), Signal::default(), Signal::default());
    let help = {
        let (host, released, has_helped) = (host.clone(), released.clone(), has_helped.clone());
        move |_: &dyn Host, pieces: &Pieces<_>| {
            pieces.compute_with(|index| format!("helper {index}"));
            has_helped.raise();
            // Only the reading thread can begin this page: after the read, or while the read waits.
            start_endless_page(&host, &released);
        }
    };
    let compute = move |index| {
        has_helped.wait();
        format!("reader {index}")
    };
    let pool = host.pool.clone();
    let (pieces, end) = returned(|job| pool.spawn(job), move || host.read(4, compute, help));
    assert_eq!(end, Ok(()));
    // Either thread may get to the first piece first.
    assert!(pieces[0].ends_with('0'));
    assert_eq!(pieces[1..], ["helper 1", "helper 2", "helper 3"]);
    released.raise();
}

#[test]
fn a_stuck_helper_is_waited_for_only_until_a_stop_and_nothing_is_computed_ahead() {
    let (host, released, has_claimed) = (RayonHost::new(1), Signal::default(), Signal::default());
    let help = {
        let (released, has_claimed) = (released.clone(), has_claimed.clone());
        move |_: &dyn Host, pieces: &Pieces<usize>| {
            pieces.compute_with(|index| {
                has_claimed.raise();
                released.wait();
                index
            });
        }
    };
    let is_stopped = host.is_stopped.clone();
    let compute = move |index| {
        assert!(index < 2, "the helper is stuck in piece 2");
        has_claimed.wait();
        is_stopped.store(true, Relaxed);
        index
    };
    let read = returned(on_new_thread, move || host.read(4, compute, help));
    assert_eq!(read, (vec![0, 1], Err(Error::stopped())));
    released.raise();
}

#[test]
fn the_reading_thread_computes_a_piece_whose_helper_panicked() {
    let (host, has_claimed) = (RayonHost::new(1), Signal::default());
    let helper_has_claimed = has_claimed.clone();
    let help = move |_: &dyn Host, pieces: &Pieces<usize>| {
        pieces.compute_with(|_| {
            helper_has_claimed.raise();
            panic!("the helper fails");
        });
    };
    let compute = move |index| {
        has_claimed.wait();
        index
    };
    let read = returned(on_new_thread, move || host.read(4, compute, help));
    assert_eq!(read, (vec![0, 1, 2, 3], Ok(())));
}
