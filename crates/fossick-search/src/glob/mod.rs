//! glob: a visitor that notes each file, and the sorting of what it finds.

mod request;
mod stream;

use std::convert::Infallible;
use std::sync::Arc;

use crate::cancel::Halt;
use crate::run::Turn;
use crate::sys::Nanos;
use crate::walk::{Dir, File, Pause, Visitor};
pub use request::{Glob, GlobEntry, GlobResult, Ignored, Sort};
pub use stream::GlobStream;

pub(crate) struct Lister {
    pub(crate) wants_times: bool,
}

/// A file, with no path built: most are sorted away before anyone sees them.
pub(crate) struct Found {
    pub(crate) dir: Arc<Dir>,
    pub(crate) index: u32,
    pub(crate) is_ignored: bool,
    pub(crate) modified: Option<Nanos>,
}

impl Visitor for Lister {
    type Item = Found;
    type Scratch = ();
    type Paused = Infallible;

    const READS: bool = false;

    #[inline]
    fn visit(
        &self,
        file: File<'_>,
        _: Option<Infallible>,
        turn: &mut Turn<'_, Self>,
    ) -> Result<Option<Pause<Infallible>>, Halt> {
        match self.wants_times.then(|| file.stamp(&mut turn.held)).transpose() {
            Ok(stamp) => {
                let File { dir, index, is_ignored, .. } = file;
                let modified = stamp.map(|stamp| stamp.modified);
                turn.lane().output.push(Found { dir: dir.clone(), index, is_ignored, modified }, 0);
            }
            Err(error) => file.pass_over(&error, turn)?,
        }
        Ok(None)
    }
}
