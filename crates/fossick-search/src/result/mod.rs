//! What a call gives back. These are plain data.

mod document_gaps;
mod entries;
mod excerpt;
mod failure;
mod files;
mod findings;
mod form;
mod matches;
mod media;
mod named_binaries;
mod path_sample;
mod remaining;
mod report;
mod status;
mod truncate;

pub use document_gaps::{DocumentGaps, UnshownMatch};
pub use entries::{Directory, DirectoryEntry, NotCheckedOut, Placeholder};
#[doc(hidden)]
pub use entries::{FoundPath, Worktree};
#[doc(hidden)]
pub use excerpt::Excerpt;
#[doc(hidden)]
pub use failure::{Failure, OnNul};
pub use files::{GlobEntry, GlobResult};
pub(crate) use findings::{Counts, Findings};
pub(crate) use matches::definition_bytes;
pub use matches::{FileMatches, GrepResult, Line, MatchEnd};
pub(crate) use media::is_media;
pub use named_binaries::{NamedBinaries, NamedBinary};
pub use path_sample::PathSample;
pub use remaining::FileCount;
pub(crate) use remaining::grouped;
pub use report::{End, Report, SkipReason, Skipped};
pub use status::{FeatureStatus, Status};
