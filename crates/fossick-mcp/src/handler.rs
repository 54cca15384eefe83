//! MCP's requests, answered by [`Tools`].

use std::collections::HashMap;

use fossick::{CallOptions, CancelToken, Format, ToolResult, Tools};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CustomRequest, CustomResult,
    ErrorCode, ListToolsResult, PaginatedRequestParams, ResultType, ServerCapabilities,
    ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use crate::progress::Reporter;
use crate::queue::Queue;
use crate::servers::Servers;
use crate::version::Version;
use crate::{clients, instructions};

/// In a request's extensions, says that it has a thread to itself, which the call may block.
#[derive(Clone)]
pub(crate) struct OwnThread {
    pub(crate) cancel: CancelToken,
}

pub(crate) struct Handler {
    tools: Tools,
    definitions: Vec<Tool>,
    instructions: String,
    servers: Option<Servers>,
    /// For each tool, so that a read never waits behind slow searches.
    queues: HashMap<String, Queue>,
    /// Cancelled at shutdown, so that every running call answers with what it has.
    cancel_calls: CancelToken,
}

impl Handler {
    pub(crate) fn new(
        mut tools: Tools,
        servers: Option<Servers>,
        cancel_calls: CancelToken,
    ) -> serde_json::Result<Self> {
        if let Some(servers) = &servers {
            tools = servers.add_to(tools);
        }
        let definitions: Vec<_> = serde_json::from_value(tools.definitions(Format::Mcp).into())?;
        let server_names = servers.as_ref().map(Servers::names).unwrap_or_default();
        let instructions = instructions::write(tools.engine().root(), &definitions, server_names);
        let queues =
            definitions.iter().map(|tool| (tool.name.to_string(), Queue::default())).collect();
        Ok(Self { tools, definitions, instructions, servers, queues, cancel_calls })
    }

    pub(crate) fn cancel_calls(&self) -> &CancelToken {
        &self.cancel_calls
    }

    /// The protocol makes an unknown tool an error of the request, not a call that failed.
    fn check_is_listed(&self, name: &str) -> Result<(), ErrorData> {
        if self.definitions.iter().any(|tool| tool.name == name) {
            return Ok(());
        }
        let names: Vec<_> = self.definitions.iter().map(|tool| &*tool.name).collect();
        let message = format!("Unknown tool: the tools are {}", names.join(", "));
        Err(ErrorData::invalid_params(message, None))
    }

    async fn call(
        &self,
        tools: &Tools,
        request: CallToolRequestParams,
        mut options: CallOptions,
        own_thread: Option<&OwnThread>,
    ) -> ToolResult {
        let arguments = Value::from(request.arguments);
        let mut token = own_thread.map_or(&self.cancel_calls, |thread| &thread.cancel).clone();
        let mut _permit = None;
        match (&*request.name, &self.servers) {
            ("search_tool", Some(servers)) => servers.wait_for_lists(None).await,
            // It takes no permit, or calls to a server that hangs would hold up all the others.
            ("use_tool", Some(servers)) => {
                servers.wait_for_lists(arguments["tool_name"].as_str()).await;
            }
            (name, _) => {
                let timed = self.tools.engine().start_clock(None, Some(&token));
                let turn = self.queues[name].wait(&timed).await;
                // A host's own handler may take far longer than the engine's timeout.
                if name != "use_tool" {
                    token = timed;
                }
                match turn {
                    Ok(permit) => _permit = Some(permit),
                    Err(error) => return error.into(),
                }
            }
        }
        options.cancel = Some(token);
        if own_thread.is_some() {
            return tools.call_with(&request.name, &arguments, &options);
        }
        tools.call_async(&request.name, arguments, options).await
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(crate::identity())
            .with_instructions(&self.instructions)
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        if request.and_then(|it| it.cursor).is_some_and(|cursor| !cursor.is_empty()) {
            return Err(ErrorData::invalid_params("Invalid cursor: the list has one page", None));
        }
        let version = Version::of(&context);
        let tools = self.definitions.iter().map(|tool| version.shape_tool(tool.clone())).collect();
        Ok(ListToolsResult {
            meta: version.result_meta(),
            ..ListToolsResult::with_all_items(tools)
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.check_is_listed(&request.name)?;
        let mut options = CallOptions::default();
        let reporter = Reporter::start_if_requested(&context, &mut options);
        let client = context.client_info().map(|client| client.name).unwrap_or_default();
        let tools = clients::tools_for(&client, &self.tools);
        let call = self.call(&tools, request, options, context.extensions.get());
        // Dropping the call stops its work, and rmcp sends no answer to a cancelled request.
        let result = context.ct.run_until_cancelled(call).await;
        if let Some(reporter) = reporter {
            reporter.stop().await;
        }
        let result = result.ok_or_else(|| ErrorData::internal_error("cancelled", None))?;
        let mut result: CallToolResult = serde_json::from_value(result.into_mcp())
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        // rmcp takes it out again for the versions that have no such field.
        result.result_type = Some(ResultType::COMPLETE);
        result.meta = Version::of(&context).result_meta();
        Ok(result.into())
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
