//! glob: a visitor that notes each file, and the sorting of what it finds.

mod stream;

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use crate::cancel::Halt;
use crate::run::Turn;
use crate::sys::Nanos;
use crate::walk::{Dir, File, HeldDir, Pause, Visitor};
use crate::{Glob, GlobEntry, GlobResult, Ignored, Sort};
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

impl Lister {
    #[inline]
    fn note(&self, file: File<'_>, held: &mut HeldDir) -> io::Result<Found> {
        let modified =
            self.wants_times.then(|| file.stamp(held)).transpose()?.map(|it| it.modified);
        Ok(Found {
            dir: file.dir.clone(),
            index: file.index,
            is_ignored: file.is_ignored,
            modified,
        })
    }
}

impl Visitor for Lister {
    type Item = Found;
    type Scratch = ();
    type Paused = Infallible;

    const READS: bool = false;

    #[inline]
    fn glance(&self, file: File<'_>, held: &mut HeldDir) -> Option<Found> {
        self.note(file, held).ok()
    }

    fn visit(
        &self,
        file: File<'_>,
        _: Option<Infallible>,
        turn: &mut Turn<'_, Self>,
    ) -> Result<Option<Pause<Infallible>>, Halt> {
        match self.note(file, &mut turn.held) {
            Ok(found) => turn.lane().output.push(found, 0),
            Err(error) => file.pass_over(&error, turn)?,
        }
        Ok(None)
    }
}
