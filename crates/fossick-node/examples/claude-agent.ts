// Gives the Claude Agent SDK our tools. Spread the result into the `options` of `query`.

import type { Options } from "@anthropic-ai/claude-agent-sdk";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Tools } from "fossick";

export function claudeOptions(tools: Tools): Options {
  // Without this, the model may have to search for these tools before it can use them.
  const _meta = { "anthropic/alwaysLoad": true };
  const definitions = tools.definitions("mcp").map((definition) => ({ ...definition, _meta }));

  // `createSdkMcpServer` takes only Zod schemas, and ours are JSON.
  const info = { name: "fossick", version: "1.0.0" };
  const instance = new McpServer(info, { capabilities: { tools: {} } });
  instance.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: definitions }));
  instance.server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
    tools.respond("mcp", params, { signal }),
  );

  return {
    mcpServers: { fossick: { type: "sdk", name: "fossick", instance } },
    allowedTools: definitions.map(({ name }) => `mcp__fossick__${name}`),
    // Read stays: without it, Edit and Write refuse to change any existing file.
    disallowedTools: ["Grep", "Glob"],
  };
}
