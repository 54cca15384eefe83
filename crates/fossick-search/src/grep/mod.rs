//! grep: a visitor that searches each file, and the paging of what it finds.

mod block;
mod collect;
mod cr_pattern;
mod crlf;
mod open;
mod pattern;
mod scan;
mod spans;
mod stream;
mod syntax_error;
mod window;

use crate::{Case, FileMatches, Grep, GrepOutput, Line};
#[cfg(any(all(test, target_os = "linux", not(feature = "portable")), fuzzing))]
pub(crate) use pattern::Pattern;
pub use stream::GrepStream;
