//! A tool call as a future, for any runtime.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use fossick_search::{CancelToken, Error, ErrorKind};
use serde_json::Value;

use super::{CallOptions, ToolResult, Tools};

/// A running [`Tools::call_async`]. Dropping it cancels the call.
#[must_use = "dropping it cancels the call"]
pub struct PendingCall {
    shared: Arc<Mutex<Shared>>,
    /// Our own, so that a drop leaves the host's token, and its other calls, alone.
    cancel: CancelToken,
}

#[derive(Default)]
struct Shared {
    /// Until a thread takes it.
    work: Option<Box<dyn FnOnce() -> ToolResult + Send>>,
    has_no_thread: bool,
    result: Option<ToolResult>,
    waker: Option<Waker>,
}

fn lock(shared: &Mutex<Shared>) -> std::sync::MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn perform(shared: &Mutex<Shared>) {
    let Some(work) = lock(shared).work.take() else { return };
    let result = catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Error::new(ErrorKind::Internal, "the tool call panicked").into());
    let mut shared = lock(shared);
    shared.result = Some(result);
    let waker = shared.waker.take();
    drop(shared);
    waker.into_iter().for_each(Waker::wake);
}

impl PendingCall {
    pub(super) fn start(
        tools: Tools,
        name: String,
        arguments: Value,
        options: CallOptions,
    ) -> Self {
        let cancel = options.cancel.as_ref().map_or_else(CancelToken::new, CancelToken::child);
        let options = CallOptions { cancel: Some(cancel.clone()), ..options };
        let work = Box::new(move || tools.call_with(&name, &arguments, &options));
        let shared = Arc::new(Mutex::new(Shared { work: Some(work), ..Shared::default() }));
        let (own, thread) =
            (shared.clone(), std::thread::Builder::new().name("fossick-call".into()));
        let has_no_thread = thread.spawn(move || perform(&own)).is_err();
        lock(&shared).has_no_thread = has_no_thread;
        Self { shared, cancel }
    }
}

impl Future for PendingCall {
    type Output = ToolResult;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<ToolResult> {
        // With no thread to be had, a late answer is better than none.
        if std::mem::take(&mut lock(&self.shared).has_no_thread) {
            perform(&self.shared);
        }
        let mut shared = lock(&self.shared);
        shared.waker = Some(context.waker().clone());
        shared.result.take().map_or(Poll::Pending, Poll::Ready)
    }
}

impl Drop for PendingCall {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl std::fmt::Debug for PendingCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PendingCall").finish_non_exhaustive()
    }
}
