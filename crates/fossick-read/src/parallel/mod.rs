//! Computing numbered pieces on several threads, and delivering them in order.
//!
//! The reading thread shares the pieces with helpers, which are jobs on the host's [`Pool`]. A
//! piece such as a PDF page cannot be interrupted, and may never end. That rules out rayon's scopes
//! and parallel iterators, in three ways that each have a test:
//!
//! - A scope waits until its jobs have run. Here a helper may start late or never, and the reading
//!   thread computes each piece that no helper has claimed.
//! - A rayon thread runs other jobs while it waits, so another call's endless page could hold this
//!   read. Here the reading thread waits on a channel.
//! - A rayon thread takes any piece. Only the reading thread can deliver, so if it worked ahead, a
//!   slow page would hold back the finished ones before it, and a timeout would lose them. Here it
//!   computes only the piece that is next to be delivered.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::{Error, Host, Pool};

/// How often a waiting read checks whether to stop. A finished piece wakes it at once.
const STOP_CHECK_INTERVAL: Duration = Duration::from_millis(20);

/// Computes the pieces `0..count` on up to `threads` threads, and passes them to `deliver` in
/// order, until that fails.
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

    let (pieces, receivers) = Pieces::new(count, threads);
    let helpers = Arc::new(Helpers { pieces, pool, help });
    for _ in 1..threads {
        // Weak, so that a job that is still queued after the read keeps none of its memory.
        let weak = Arc::downgrade(&helpers);
        helpers.pool.spawn(Box::new(move || {
            if let Some(helpers) = weak.upgrade() {
                (helpers.help)(&*helpers.pool, &helpers.pieces);
            }
        }));
    }

    let result = receivers.iter().enumerate().try_for_each(|(index, receiver)| {
        helpers.pieces.withdraw(index);
        let piece = match wait_for_helper(receiver, host)? {
            Some(piece) => piece,
            None => compute(index),
        };
        deliver(index, piece)
    });
    // After an early end, the helpers must start no more pieces.
    helpers.pieces.unclaimed().clear();
    result
}

/// Waits for the piece that a helper is computing. Returns `None` if no helper has the piece,
/// because none claimed it or because the helper panicked.
fn wait_for_helper<T>(receiver: &Receiver<T>, host: &dyn Host) -> Result<Option<T>, Error> {
    loop {
        match receiver.recv_timeout(STOP_CHECK_INTERVAL) {
            Ok(piece) => return Ok(Some(piece)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => host.check_stop()?,
        }
    }
}

/// What the helpers of one read share.
struct Helpers<T, H> {
    pieces: Pieces<T>,
    pool: Arc<dyn Pool>,
    help: H,
}

/// The pieces that no thread has begun, in the order in which helpers claim them. Each is an index,
/// and a channel for its result.
pub(crate) struct Pieces<T>(Mutex<VecDeque<(usize, Sender<T>)>>);

impl<T> Pieces<T> {
    /// Makes `count` pieces. Also returns the receiver of each one's result, by index.
    fn new(count: usize, threads: usize) -> (Self, Vec<Receiver<T>>) {
        let (senders, receivers): (Vec<_>, Vec<_>) = (0..count).map(|_| mpsc::channel()).unzip();
        // To keep the reading thread busy, the helpers leave it one piece in every `threads`. It is
        // also left the first piece. That puts the helpers ahead, so that it seldom waits for them.
        let is_for_reader = |index: usize| index == 0 || (index - 1).is_multiple_of(threads);
        let (for_reader, mut order): (VecDeque<_>, VecDeque<_>) =
            senders.into_iter().enumerate().partition(|&(index, _)| is_for_reader(index));
        // The reading thread works from the front, so helpers that run out take from the back.
        order.extend(for_reader.into_iter().rev());
        (Self(Mutex::new(order)), receivers)
    }

    /// Claims and computes pieces until none is left.
    pub(crate) fn compute_with(&self, mut compute: impl FnMut(usize) -> T) {
        while let Some((index, sender)) = self.claim_next() {
            // This fails only if the read has ended.
            let _ = sender.send(compute(index));
        }
    }

    fn claim_next(&self) -> Option<(usize, Sender<T>)> {
        self.unclaimed().pop_front()
    }

    /// Keeps the helpers from a piece and closes its channel, unless one has claimed it already.
    fn withdraw(&self, index: usize) {
        self.unclaimed().retain(|&(other, _)| other != index);
    }

    fn unclaimed(&self) -> MutexGuard<'_, VecDeque<(usize, Sender<T>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests;
