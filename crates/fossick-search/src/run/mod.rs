//! Running a walk on many threads, with its results in one order.

mod agenda;
mod flow;
mod output;
mod pool;
mod runner;

use std::time::Duration;

pub(crate) use agenda::{Key, Piece};
pub(crate) use flow::Flow;
pub(crate) use output::Output;
use pool::Job;
pub(crate) use pool::Pool;
pub(crate) use runner::{Pieces, Turn};

/// How long a worker serves one call before it lets another have a turn.
const SLICE: Duration = Duration::from_millis(1);
/// How often a waiting caller looks at its token and at its workers.
pub(crate) const TICK: Duration = Duration::from_millis(10);
/// A worker that has not come back from one slice in this time is taken to be stuck.
pub(crate) const STALL: Duration = Duration::from_millis(60);
/// The same for a worker that reads an image or a document, which can take seconds.
pub(crate) const DECODING_STALL: Duration = Duration::from_secs(3);
