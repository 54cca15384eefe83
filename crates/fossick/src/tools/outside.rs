//! Calls that need paths outside the roots: finding those paths, and allowing them for one call.

use std::path::PathBuf;

use fossick_search::{CancelToken, Error, ErrorKind, Hint};
use serde_json::Value;

use super::{Call, CallOptions, Tools};

/// The most paths that a user is asked about for one call.
const MAX_PATHS: usize = 100;

impl Tools {
    /// The paths outside the roots that a call would need, with their links resolved. It reads no file. Ask
    /// the user, and give those that they allow as [`CallOptions::allow`].
    ///
    /// There are none if the call needs none, or would fail whatever was allowed: `deny` covers one of its
    /// paths, or its arguments are wrong. Those that `options` already allow are left out.
    pub fn paths_outside(
        &self,
        name: &str,
        arguments: &Value,
        options: &CallOptions,
    ) -> Result<Vec<PathBuf>, Error> {
        let Some(tool) = self.definition(name) else { return Ok(Vec::new()) };
        let token = self.engine.start_clock(options.timeout, options.cancel.as_ref());
        let mut allowed = options.allow.clone();
        // A call stops at its first refusal, so it is tried again with each path that it turns out to need.
        while allowed.len() <= options.allow.len() + MAX_PATHS {
            let tools = &self.allowing(&allowed, &token)?;
            let call = Call { tools, options, token: token.clone() };
            let Err(error) = tool.check_paths(arguments, &call) else {
                return Ok(allowed.split_off(options.allow.len()));
            };
            match (error.hint(), error.kind()) {
                (Some(Hint::Outside(path)), _) => {
                    match self.engine.resolve_outside(path, &token)? {
                        Some(path) if !allowed.contains(&path) => allowed.push(path),
                        _ => return Ok(Vec::new()),
                    }
                }
                (_, ErrorKind::Timeout | ErrorKind::Cancelled | ErrorKind::Exhausted) => {
                    return Err(error);
                }
                // That a path outside is missing is itself for the user to allow.
                (_, ErrorKind::NotFound) => return Ok(allowed.split_off(options.allow.len())),
                _ => return Ok(Vec::new()),
            }
        }
        let message = format!("the call names over {MAX_PATHS} paths outside the roots");
        Err(Error::new(ErrorKind::TooLarge, message))
    }

    /// These tools, able to read `paths` too.
    pub(super) fn allowing(&self, paths: &[PathBuf], token: &CancelToken) -> Result<Self, Error> {
        if paths.is_empty() {
            return Ok(self.clone());
        }
        Ok(Self { engine: self.engine.allowing(paths, token)?, ..self.clone() })
    }
}
