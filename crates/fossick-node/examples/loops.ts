// An agent's loop in each official SDK, and an MCP server. None needs a cast.

import type Anthropic from "@anthropic-ai/sdk";
import type { Content, GoogleGenAI } from "@google/genai";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Tools } from "fossick";
import type OpenAI from "openai";

export async function withAnthropic(client: Anthropic, model: string, tools: Tools, task: string) {
  const request = { model, max_tokens: 4096, tools: tools.definitions("anthropic") };
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: task }];
  for (;;) {
    const reply = await client.messages.create({ ...request, messages });
    const answers = await tools.respond("anthropic", reply);
    if (answers.length === 0) return reply;
    messages.push({ role: "assistant", content: reply.content }, ...answers);
  }
}

export async function withChat(client: OpenAI, model: string, tools: Tools, task: string) {
  const request = { model, tools: tools.definitions("openai") };
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: task }];
  for (;;) {
    const reply = (await client.chat.completions.create({ ...request, messages })).choices[0];
    const answers = await tools.respond("openai", reply?.message);
    if (!reply || answers.length === 0) return reply;
    messages.push(reply.message, ...answers);
  }
}

export async function withResponses(client: OpenAI, model: string, tools: Tools, task: string) {
  const request = { model, tools: tools.definitions("openai_responses") };
  let reply = await client.responses.create({ ...request, input: task });
  for (;;) {
    const input = await tools.respond("openai_responses", reply);
    if (input.length === 0) return reply;
    reply = await client.responses.create({ ...request, input, previous_response_id: reply.id });
  }
}

export async function withGemini(client: GoogleGenAI, model: string, tools: Tools, task: string) {
  const config = { tools: tools.definitions("gemini") };
  const contents: Content[] = [{ role: "user", parts: [{ text: task }] }];
  for (;;) {
    const reply = await client.models.generateContent({ model, config, contents });
    const content = reply.candidates?.[0]?.content;
    const answers = await tools.respond("gemini", content);
    if (!content || answers.length === 0) return reply;
    contents.push(content, ...answers);
  }
}

export async function withInteractions(
  client: GoogleGenAI,
  model: string,
  tools: Tools,
  task: string,
) {
  const request = { model, tools: tools.definitions("gemini_interactions") };
  let reply = await client.interactions.create({ ...request, input: task });
  for (;;) {
    const input = await tools.respond("gemini_interactions", reply);
    if (input.length === 0) return reply;
    reply = await client.interactions.create({
      ...request,
      input,
      previous_interaction_id: reply.id,
    });
  }
}

export function mcpServer(tools: Tools): Server {
  const server = new Server({ name: "files", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.definitions("mcp") }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
    tools.respond("mcp", params, { signal }),
  );
  return server;
}
