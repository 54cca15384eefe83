//! A tool call as a future, for any runtime.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use fossick_search::{CancelToken, Error};
use serde_json::Value;

use super::{CallOptions, ToolResult, Tools};
use crate::background::{RunningCall, catch_panic};

/// A running [`Tools::call_async`]. Dropping it cancels the call.
#[must_use = "dropping it cancels the call"]
pub struct PendingCall(State);

enum State {
    Running {
        shared: Arc<Mutex<Shared>>,
        _cancel_on_drop: RunningCall,
    },
    /// No thread could be started, so the call runs when it is polled.
    NoThread(Arc<Call>),
}

struct Call {
    tools: Tools,
    name: String,
    arguments: Value,
    options: CallOptions,
}

#[derive(Default)]
struct Shared {
    result: Option<ToolResult>,
    waker: Option<Waker>,
}

impl Call {
    fn run(&self, cancel: Option<CancelToken>) -> ToolResult {
        let options = CallOptions { cancel, ..self.options.clone() };
        self.tools.call_with(&self.name, &self.arguments, &options)
    }
}

impl PendingCall {
    pub(super) fn start(
        tools: Tools,
        name: String,
        arguments: Value,
        options: CallOptions,
    ) -> Self {
        let call = Arc::new(Call { tools, name, arguments, options });
        let shared = Arc::new(Mutex::new(Shared::default()));
        let work = {
            let call = call.clone();
            move |cancel| Ok(call.run(Some(cancel)))
        };
        let finish = {
            let shared = shared.clone();
            move |result| store_and_wake(&shared, result)
        };
        match call.tools.background.start(call.options.cancel.as_ref(), work, finish) {
            Ok(running) => Self(State::Running { shared, _cancel_on_drop: running }),
            Err(_) => Self(State::NoThread(call)),
        }
    }
}

fn store_and_wake(shared: &Mutex<Shared>, result: Result<ToolResult, Error>) {
    let mut shared = lock(shared);
    shared.result = Some(result.unwrap_or_else(ToolResult::from));
    let waker = shared.waker.take();
    // A waker may poll at once, which needs the lock.
    drop(shared);
    if let Some(waker) = waker {
        waker.wake();
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Future for PendingCall {
    type Output = ToolResult;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<ToolResult> {
        match &self.0 {
            State::Running { shared, .. } => {
                let mut shared = lock(shared);
                if let Some(result) = shared.result.take() {
                    return Poll::Ready(result);
                }
                shared.waker = Some(context.waker().clone());
                Poll::Pending
            }
            State::NoThread(call) => {
                let result = catch_panic(|| Ok(call.run(call.options.cancel.clone())));
                Poll::Ready(result.unwrap_or_else(ToolResult::from))
            }
        }
    }
}

impl std::fmt::Debug for PendingCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PendingCall").finish_non_exhaustive()
    }
}
