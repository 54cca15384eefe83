//! A caller's own way to turn results into output, which the workers apply.

use std::fmt;
use std::sync::Arc;

use crate::result::FileMatches;

type Format = dyn Fn(&FileMatches, &mut Vec<u8>) -> bool + Send + Sync;

/// Formats results on the workers, so that the one thread that takes them only copies bytes.
///
/// Its function appends the output for an item and returns `true`, or leaves the item to the caller.
/// The output comes as [`FileMatches::formatted`], and that of neighbours may be joined. So the request
/// must have no offset and no limit.
#[derive(Clone)]
pub struct Formatter(pub Arc<Format>);

impl fmt::Debug for Formatter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Formatter")
    }
}
