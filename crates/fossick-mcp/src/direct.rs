//! Runs a call of a file tool from request to response on one thread.
//!
//! rmcp's loop takes a request to the runtime's thread and on to the call's, and brings the response
//! back through the runtime's thread to the output's. Waking those threads takes as long as a small
//! search does. This gives the request to the same handler, on the thread that makes the call and
//! writes the response. Whatever it does not take goes through rmcp's loop.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use fossick::background::{Background, RunningCall};
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetMeta, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, Peer, RoleServer, Service};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use crate::handler::{Handler, OwnThread};
use crate::lock::lock;
use crate::message;
use crate::output::Output;
use crate::queue::MAX_CONCURRENT_CALLS;

/// The other tools wait for other servers, which needs the runtime.
const FILE_TOOLS: [&str; 3] = ["grep", "glob", "read_file"];

/// Dropping it cancels the calls, which then get no response.
pub(crate) struct DirectCalls {
    handler: Arc<Handler>,
    peer: Peer<RoleServer>,
    runtime: Handle,
    threads: Background,
    /// A permit is held until the response is written, so a client that does not read cannot make
    /// threads pile up.
    thread_permits: Arc<Semaphore>,
    running: Mutex<HashMap<RequestId, RunningCall>>,
}

impl DirectCalls {
    /// It must be called in the runtime, once the handshake is over.
    pub(crate) fn new(handler: Arc<Handler>, peer: Peer<RoleServer>) -> Self {
        Self {
            handler,
            peer,
            runtime: Handle::current(),
            threads: Background::default(),
            thread_permits: Arc::new(Semaphore::new(MAX_CONCURRENT_CALLS)),
            running: Mutex::default(),
        }
    }

    /// Returns whether `message` is a call that has been started here. Otherwise rmcp must get it.
    pub(crate) fn take(self: &Arc<Self>, message: &ClientJsonRpcMessage, output: &Output) -> bool {
        match message {
            JsonRpcMessage::Request(it) => match &it.request {
                ClientRequest::CallToolRequest(call)
                    if FILE_TOOLS.contains(&&*call.params.name) =>
                {
                    self.start(it.id.clone(), it.request.clone(), output.clone())
                }
                _ => false,
            },
            _ => {
                if let Some(id) = message::cancelled_id(message) {
                    lock(&self.running).remove(id);
                }
                false
            }
        }
    }

    fn start(self: &Arc<Self>, id: RequestId, mut request: ClientRequest, output: Output) -> bool {
        // It stays locked until the call is in it, since the call may end at once.
        let mut running = lock(&self.running);
        if running.contains_key(&id) {
            return false;
        }
        let Ok(permit) = self.thread_permits.clone().try_acquire_owned() else { return false };

        let mut context = RequestContext::new(id.clone(), self.peer.clone());
        context.meta = std::mem::take(request.get_meta_mut());
        let (handler, runtime) = (self.handler.clone(), self.runtime.clone());
        let work = move |cancel| {
            context.extensions.insert(OwnThread { cancel });
            Ok(runtime.block_on(handler.handle_request(request, context)))
        };
        let (calls, response_id) = (Arc::downgrade(self), id.clone());
        let respond = move |result: Result<_, fossick::Error>| {
            let _permit = permit;
            let was_running = calls
                .upgrade()
                .is_some_and(|calls| lock(&calls.running).remove(&response_id).is_some());
            if !was_running {
                return;
            }
            let result = result
                .unwrap_or_else(|panic| Err(ErrorData::internal_error(panic.to_string(), None)));
            let response = match result {
                Ok(result) => ServerJsonRpcMessage::response(result, response_id),
                Err(error) => ServerJsonRpcMessage::error(error, Some(response_id)),
            };
            // A write that fails ends the session.
            if let Ok(line) = serde_json::to_string(&response) {
                let _ = output.write(line);
            }
        };
        let Ok(call) = self.threads.start(Some(self.handler.cancel_calls()), work, respond) else {
            return false;
        };
        running.insert(id, call);
        true
    }
}
