//! MCP's requests, answered by [`Tools`].

use fossick::{CallOptions, CancelToken, Format, ToolResult, Tools};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, CustomRequest,
    CustomResult, ErrorCode, ListToolsResult, PaginatedRequestParams, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::Semaphore;

use super::progress::Reporter;
use super::servers::Servers;

/// More than a model asks for in one turn. Each call holds a thread and descriptors, so a flood
/// must queue.
const CALLS_AT_ONCE: usize = 32;

pub(super) struct Handler {
    tools: Tools,
    definitions: Vec<Tool>,
    servers: Option<Servers>,
    turns: Semaphore,
    /// Makes every call answer with what it has.
    closing: CancelToken,
}

impl Handler {
    pub(super) fn new(
        tools: Tools,
        servers: Option<Servers>,
        closing: CancelToken,
    ) -> serde_json::Result<Self> {
        let tools = servers.iter().fold(tools, |tools, servers| servers.offer_in(tools));
        let definitions = serde_json::from_value(tools.definitions(Format::Mcp).into())?;
        Ok(Self { tools, definitions, servers, turns: Semaphore::new(CALLS_AT_ONCE), closing })
    }

    async fn call(&self, request: CallToolRequestParams, options: CallOptions) -> ToolResult {
        let arguments = Value::from(request.arguments);
        let mut _turn = None;
        match (&*request.name, &self.servers) {
            ("search_tool", Some(servers)) => servers.wait_for_lists(None).await,
            // It takes no turn, or calls to a server that hangs would hold up all the others.
            ("use_tool", Some(servers)) => {
                servers.wait_for_lists(arguments["tool_name"].as_str()).await;
            }
            _ => _turn = self.turns.acquire().await.ok(),
        }
        self.tools.call_async(&request.name, arguments, options).await
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(super::identity())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.definitions.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let options = CallOptions { cancel: Some(self.closing.clone()), ..CallOptions::default() };
        let call = async {
            match Reporter::if_asked(&context) {
                Some(reporter) => {
                    let options = reporter.listen_in(options);
                    reporter.during(self.call(request, options)).await
                }
                None => self.call(request, options).await,
            }
        };
        // Dropping the call stops its work, and rmcp sends no answer to a cancelled request.
        let result = context.ct.run_until_cancelled(call).await;
        let result = result.ok_or_else(|| ErrorData::internal_error("cancelled", None))?;
        Ok(as_content(result).into())
    }

    /// rmcp also takes a known method with the wrong parameters for a custom one.
    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        Err(match &*request.method {
            "initialize" | "ping" | "server/discover" | "tools/list" => {
                ErrorData::invalid_params("Invalid params", None)
            }
            _ => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Method not found", None),
        })
    }
}

/// No `structuredContent`: some hosts would then drop the text and the images.
fn as_content(result: ToolResult) -> CallToolResult {
    // Models' APIs refuse an empty text block.
    let text = Some(result.text).filter(|text| !text.is_empty()).map(ContentBlock::text);
    let images = result.images.into_iter().map(|it| ContentBlock::image(it.data, it.media_type));
    let content = text.into_iter().chain(images).collect();
    if result.is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }
}
