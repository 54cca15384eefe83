//! Where tests make the outside world misbehave. Outside tests these are empty and cost nothing.

use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::sys::Stamp;

/// A moment at which a test can block, panic, change the tree or return an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    Spawn,
    Compile,
    OpenDir,
    ListDir,
    OpenFile,
    /// The cache has read a file, and not yet recorded its filter.
    FilterBuilt,
    /// Watch events are about to be read. An error stands for an overflow, which loses them.
    Drain,
}

#[cfg(test)]
pub(crate) trait World: Send + Sync {
    fn at(&self, _moment: Moment, _path: &std::path::Path) -> io::Result<()> {
        Ok(())
    }
    fn stamp(&self, real: Stamp) -> Stamp {
        real
    }
    fn now(&self) -> SystemTime {
        SystemTime::now()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Seams(#[cfg(test)] pub(crate) Option<std::sync::Arc<dyn World>>);

impl Seams {
    #[inline]
    pub(crate) fn at(&self, _moment: Moment, _path: impl FnOnce() -> PathBuf) -> io::Result<()> {
        #[cfg(test)]
        if let Some(world) = &self.0 {
            return world.at(_moment, &_path());
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn stamp(&self, real: Stamp) -> Stamp {
        #[cfg(test)]
        if let Some(world) = &self.0 {
            return world.stamp(real);
        }
        real
    }

    pub(crate) fn now(&self) -> SystemTime {
        #[cfg(test)]
        if let Some(world) = &self.0 {
            return world.now();
        }
        SystemTime::now()
    }
}
