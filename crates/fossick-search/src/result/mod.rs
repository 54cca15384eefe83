//! What a call gives back. These are plain data.

mod files;
mod form;
mod matches;
mod report;
mod shorter;

pub use files::{GlobEntry, GlobResult};
pub use matches::{FileMatches, GrepResult, Line};
pub(crate) use report::Tally;
pub use report::{End, Report, SkipReason, Skipped};
