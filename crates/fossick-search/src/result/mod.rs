//! What a call gives back. These are plain data.

mod files;
mod findings;
mod form;
mod matches;
mod media;
mod path_sample;
mod report;
mod status;
mod truncate;

pub use files::{GlobEntry, GlobResult};
pub(crate) use findings::{Counts, Findings};
pub use matches::{FileMatches, GrepResult, Line};
pub use path_sample::PathSample;
pub use report::{End, Report, SkipReason, Skipped};
pub use status::{FeatureStatus, Status};
