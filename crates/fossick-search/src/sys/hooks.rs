//! Hooks by which tests make threads, files and the clock misbehave. Outside tests they cost nothing.

use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use super::Stamp;

/// A point in the engine's work at which a test can block, panic, change files or return an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HookPoint {
    Spawn,
    Compile,
    OpenDir,
    ListDir,
    /// A walk is about to filter a directory's entries. An error from the test's hook is ignored.
    FilterDir,
    OpenFile,
    /// A file's dirty pages are about to be forced to disk.
    WriteBack,
    /// The indexer has read a file, and not yet recorded it.
    FileIndexed,
    /// Inotify events are about to be read. An error from the test's hook acts as an overflow of
    /// their queue, which loses them.
    ReadEvents,
}

#[cfg(test)]
pub(crate) trait Hooks: Send + Sync {
    fn at(&self, _point: HookPoint, _path: &std::path::Path) -> io::Result<()> {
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
pub(crate) struct TestHooks(#[cfg(test)] pub(crate) Option<std::sync::Arc<dyn Hooks>>);

impl TestHooks {
    #[inline]
    pub(crate) fn at(&self, _point: HookPoint, _path: impl FnOnce() -> PathBuf) -> io::Result<()> {
        #[cfg(test)]
        if let Some(hooks) = &self.0 {
            return hooks.at(_point, &_path());
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn stamp(&self, real: Stamp) -> Stamp {
        #[cfg(test)]
        if let Some(hooks) = &self.0 {
            return hooks.stamp(real);
        }
        real
    }

    pub(crate) fn now(&self) -> SystemTime {
        #[cfg(test)]
        if let Some(hooks) = &self.0 {
            return hooks.now();
        }
        SystemTime::now()
    }
}
