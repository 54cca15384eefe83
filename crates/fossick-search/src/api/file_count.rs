//! Counting the files of a project, for a host's telemetry.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Engine;
use super::list::{Action, ListWork};
use super::page::Pager;
use crate::error::{Error, ErrorKind};
use crate::result::End;
use crate::select::Scope;

impl Engine {
    /// How many files under the root are not ignored, to one significant digit, for a host's
    /// telemetry. `None` for the home directory, where a walk would set off macOS's permission
    /// dialogs.
    pub fn rounded_file_count(&self) -> Result<Option<u64>, Error> {
        let (workspace, is_home) =
            (self.shared().workspace.clone(), Arc::new(AtomicBool::new(false)));
        let found_home = is_home.clone();
        let mut pager = Pager::start(self, self.new_stop(None, None), move |stop, context| {
            // Asked on a worker, since the home directory may be on a dead mount.
            let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
            if home.as_deref() == Some(workspace.policy.root()) {
                found_home.store(true, Relaxed);
                return Err(Error::new(ErrorKind::Denied, "the root is the home directory"));
            }
            ListWork::set_up(&workspace, Scope::default(), Action::List, stop, context)
        });
        let mut count = 0_u64;
        loop {
            match pager.next_item() {
                Ok(Some(_)) => count += 1,
                Ok(None) => break,
                Err(_) if is_home.load(Relaxed) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        if pager.report().end != End::Complete {
            return Err(pager.stop().timeout_error());
        }
        let unit = 10_u64.pow(count.max(1).ilog10());
        Ok(Some((count + unit / 2) / unit * unit))
    }
}
