//! The host's callback for problems that no response reports.

use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Log(Arc<dyn Fn(&str) + Send + Sync>);

impl Log {
    pub(crate) fn new(callback: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self(Arc::new(callback))
    }

    /// Calls the callback on this thread.
    pub(crate) fn write(&self, line: &str) {
        (self.0)(line);
    }

    /// For async code. The callback may block, as on a full stderr that nobody reads.
    pub(crate) fn write_in_background(&self, line: String) {
        let log = self.clone();
        tokio::task::spawn_blocking(move || log.write(&line));
    }
}
