//! What a call gives back. These are plain data.

mod files;
mod findings;
mod form;
mod matches;
mod report;
mod status;
mod truncate;

pub use files::{GlobEntry, GlobResult};
pub(crate) use findings::{Counts, Findings};
pub use matches::{FileMatches, GrepResult, Line};
pub use report::{End, Report, SkipReason, Skipped};
pub use status::{FeatureStatus, Status};
