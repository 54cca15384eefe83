//! The limits on the globs of one call, taken together.

use crate::error::Error;
use crate::limits::{COMPILED_GLOB_BYTES, EXPANDED_GLOB_BYTES, GLOB_ALTERNATIVES, REGEX_WILDCARDS};

/// How much of each limit the globs of one call have used.
#[derive(Default)]
pub(super) struct GlobBudget {
    alternatives: usize,
    expanded_bytes: usize,
    regex_wildcards: usize,
    compiled_bytes: usize,
}

impl GlobBudget {
    /// Counts globs, whether the caller wrote them or braces stand for them, and their text.
    pub(super) fn spend_on_expansion(
        &mut self,
        alternatives: usize,
        bytes: usize,
    ) -> Result<(), Error> {
        self.alternatives += alternatives;
        self.expanded_bytes += bytes;
        self.check()
    }

    /// Counts the wildcards that need a regex, and the text that globset is given.
    pub(super) fn spend_on_compiling(
        &mut self,
        regex_wildcards: usize,
        bytes: usize,
    ) -> Result<(), Error> {
        self.regex_wildcards += regex_wildcards;
        self.compiled_bytes += bytes;
        self.check()
    }

    fn check(&self) -> Result<(), Error> {
        for (used, limit, unit) in [
            (self.alternatives, GLOB_ALTERNATIVES, "alternatives"),
            (self.expanded_bytes, EXPANDED_GLOB_BYTES, "bytes"),
            (self.regex_wildcards, REGEX_WILDCARDS, "wildcards"),
            (self.compiled_bytes, COMPILED_GLOB_BYTES, "bytes after wildcards"),
        ] {
            if used > limit {
                return Err(Error::too_large("the expansion of the globs", limit, unit));
            }
        }
        Ok(())
    }
}
