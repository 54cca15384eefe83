//! Tool calls as futures, for any runtime.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use fossick_search::{Error, ErrorKind};
use futures_channel::oneshot;

use super::{CallOptions, ToolResult, Tools};
use crate::background::{RunningCall, catch_panic};

/// A running [`Tools::call_async`] or [`Tools::respond_async`]. Dropping it cancels the work.
#[must_use = "dropping it cancels the call"]
pub struct PendingCall<T = ToolResult> {
    state: State<T>,
    /// Turns a panic in the work into the future's output.
    on_error: fn(Error) -> T,
}

enum State<T> {
    Running {
        result: oneshot::Receiver<Result<T, Error>>,
        _cancel_on_drop: RunningCall,
    },
    /// No thread could be started, so the work runs when the future is polled.
    NoThread(Box<dyn Fn() -> T + Send + Sync>),
}

impl<T: Send + 'static> PendingCall<T> {
    /// Starts `work` on a thread of `tools`, with `options` and a token of its own.
    pub(super) fn start(
        tools: &Tools,
        options: CallOptions,
        work: impl Fn(&Tools, &CallOptions) -> T + Send + Sync + 'static,
        on_error: fn(Error) -> T,
    ) -> Self {
        let (own_tools, host_token) = (tools.clone(), options.cancel.clone());
        let run =
            Arc::new(move |cancel| work(&own_tools, &CallOptions { cancel, ..options.clone() }));
        let (sender, result) = oneshot::channel();
        let on_thread = run.clone();
        let started = tools.background.start(
            host_token.as_ref(),
            move |cancel| Ok(on_thread(Some(cancel))),
            move |result| drop(sender.send(result)),
        );
        let state = match started {
            Ok(running) => State::Running { result, _cancel_on_drop: running },
            Err(_) => State::NoThread(Box::new(move || run(host_token.clone()))),
        };
        Self { state, on_error }
    }
}

impl<T> Future for PendingCall<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        let result = match &mut self.state {
            State::Running { result, .. } => {
                match std::task::ready!(Pin::new(result).poll(context)) {
                    Ok(result) => result,
                    Err(_) => Err(Error::new(ErrorKind::Internal, "the call's thread ended")),
                }
            }
            State::NoThread(run) => catch_panic(|| Ok(run())),
        };
        Poll::Ready(result.unwrap_or_else(self.on_error))
    }
}

impl<T> std::fmt::Debug for PendingCall<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PendingCall").finish_non_exhaustive()
    }
}
