//! What differs between the versions of the protocol, beyond what rmcp sees to.

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetMeta, JsonRpcMessage, MetaObject, ProtocolVersion, Tool,
};
use rmcp::{RoleServer, service::RequestContext};
use serde_json::json;

#[derive(Clone)]
pub(crate) struct Version(ProtocolVersion);

impl Version {
    /// The version in which a request must be answered.
    pub(crate) fn of(context: &RequestContext<RoleServer>) -> Self {
        Self(context.protocol_version().unwrap_or(ProtocolVersion::LATEST))
    }

    /// Sets `session` to the version that `message` opens it with, if it does. The thread that
    /// reads cannot ask rmcp, which may not have seen the handshake when the next line is read.
    pub(crate) fn follow(session: &mut Option<Self>, message: &ClientJsonRpcMessage) {
        let JsonRpcMessage::Request(request) = message else { return };
        let is_known = |version: &_| ProtocolVersion::KNOWN_VERSIONS.contains(version);
        if let ClientRequest::InitializeRequest(initialize) = &request.request {
            let mut version = initialize.params.protocol_version.clone();
            if !is_known(&version) || !version.has_initialize() {
                version = ProtocolVersion::LATEST_WITH_INITIALIZE;
            }
            *session = Some(Self(version));
        } else if session.is_none() {
            *session = request.request.get_meta().protocol_version().filter(is_known).map(Self);
        }
    }

    /// The next version removed them.
    pub(crate) fn has_batches(&self) -> bool {
        self.0 == ProtocolVersion::V_2025_03_26
    }

    pub(crate) fn has_progress_messages(&self) -> bool {
        self.is_at_least(&ProtocolVersion::V_2025_03_26)
    }

    /// Whether an error leaves out an id that could not be read. JSON-RPC itself makes it `null`.
    pub(crate) fn omits_unknown_id(&self) -> bool {
        self.is_at_least(&ProtocolVersion::V_2025_11_25)
    }

    /// `tool` with only the fields that this version has.
    pub(crate) fn shape_tool(&self, mut tool: Tool) -> Tool {
        if !self.is_at_least(&ProtocolVersion::V_2025_03_26) {
            tool.annotations = None;
        }
        if !self.is_at_least(&ProtocolVersion::V_2025_06_18) {
            let title = tool.title.take();
            if let Some(annotations) = &mut tool.annotations {
                annotations.title = title;
            }
        }
        tool
    }

    /// A result's `_meta`. Where there is no handshake, each result names the server.
    pub(crate) fn result_meta(&self) -> Option<MetaObject> {
        if self.0.has_initialize() {
            return None;
        }
        let mut meta = MetaObject::default();
        meta.insert("io.modelcontextprotocol/serverInfo".into(), json!(crate::identity()));
        Some(meta)
    }

    /// Versions are dates, which sort as text.
    fn is_at_least(&self, other: &ProtocolVersion) -> bool {
        self.0.as_str() >= other.as_str()
    }
}
