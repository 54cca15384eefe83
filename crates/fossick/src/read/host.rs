//! What `fossick-read` is lent by the engine while it reads.

use std::sync::Arc;

use fossick_read::{Error, Host, Pool};
use fossick_search::WorkContext;

/// Gives a reader the engine's deadline, memory budget and threads.
pub(crate) struct EngineHost(pub(crate) WorkContext);

impl Host for EngineHost {
    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }

    fn reserve(&self, bytes: usize) -> Result<(), Error> {
        self.check_stop()?;
        self.0.reserve(bytes).map_err(|_| Error::stopped())
    }

    fn pool(&self) -> Option<Arc<dyn Pool>> {
        Some(Arc::new(Self(self.0.clone())))
    }
}

impl Pool for EngineHost {
    fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
        self.0.spawn(job);
    }
}
