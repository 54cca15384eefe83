//! Working on pages at once, and handing them on in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use crate::Halt;

/// The interpreter recurses through forms, patterns and masks.
const STACK_BYTES: usize = 8 << 20;

/// Computes the items `0..count` and delivers them on this thread, in order, until `deliver`
/// halts. Each thread makes one worker, which keeps its caches from item to item.
pub(super) fn in_order<T: Send, Worker: FnMut(usize) -> T>(
    count: usize,
    threads: usize,
    new_worker: impl Fn() -> Worker + Sync,
    mut deliver: impl FnMut(usize, T) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let threads = threads.min(count);
    let builder = rayon_core::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let pool = if threads > 1 { builder.build().ok() } else { None };
    let Some(pool) = pool else {
        let mut work = new_worker();
        for index in 0..count {
            deliver(index, work(index))?;
        }
        return Ok(());
    };
    let (next, new_worker) = (&AtomicUsize::new(0), &new_worker);
    // A worker's panic is raised again here, when the scope ends.
    pool.in_place_scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads) {
            scope.spawn(move |_| {
                let mut work = new_worker();
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if index >= count || sender.send((index, work(index))).is_err() {
                        break;
                    }
                }
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, item) in receiver {
            early.insert(index, item);
            while let Some(item) = early.remove(&due) {
                deliver(due, item)?;
                due += 1;
            }
        }
        Ok(())
    })
}
