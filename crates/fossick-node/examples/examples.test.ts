// Runs the examples on the official SDKs, with `fetch` replaced by a script.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Catalog, Engine, type Format, type ToolCall, Tools } from "fossick";
import OpenAI from "openai";
import * as loops from "./loops.js";

const root = join(process.env.FOSSICK_CHECKOUT ?? "", "fixtures/examples");
const logo = readFileSync(join(root, "logo.png"), "base64");
const tools = new Tools(new Engine(root), { catalog: new Catalog(), handler: () => "" });
const keys = { apiKey: "none", maxRetries: 0 };

const CALLS: ToolCall[] = [
  { id: "1", name: "read_file", arguments: { target_file: "logo.png" } },
  { id: "2", name: "grep", arguments: { pattern: "class App" } },
  { id: "3", name: "read_file", arguments: { target_file: "missing" } },
];
const results = await Promise.all(
  CALLS.map(async (call) => [call, await tools.call(call.name, call.arguments)] as const),
);

/** Has the model reply with `CALLS` and then with none. Gives the body of each request. */
function script(context: TestContext, reply: (calls: ToolCall[]) => object) {
  const requests: Record<string, unknown[]>[] = [];
  context.mock.method(globalThis, "fetch", async (url: string, init: RequestInit) => {
    requests.push(await new Response(new Request(url, init).body).text().then(JSON.parse));
    return Response.json(reply(requests.length === 1 ? CALLS : []));
  });
  return requests;
}

/** The SDK sent the definitions and the answers as they were, with the image. */
function assertSent(format: Format, definitions: unknown, messages: unknown) {
  assert.deepEqual(definitions, tools.definitions(format));
  assert.deepEqual(messages, tools.messages(format, results));
  assert.ok(JSON.stringify(messages).includes(logo));
}

test("Anthropic", async (context) => {
  const requests = script(context, (calls) => ({
    content: calls.map(({ id, name, arguments: input }) => ({ type: "tool_use", id, name, input })),
  }));
  await loops.withAnthropic(new Anthropic(keys), "model", tools, "Go");
  assertSent("anthropic", requests[1]?.tools, requests[1]?.messages?.slice(2));
});

test("OpenAI's Chat Completions", async (context) => {
  const requests = script(context, (calls) => {
    const tool_calls = calls.map(({ id, name, arguments: given }) => {
      return { type: "function", id, function: { name, arguments: JSON.stringify(given) } };
    });
    return { choices: [{ message: { role: "assistant", tool_calls } }] };
  });
  await loops.withChat(new OpenAI(keys), "model", tools, "Go");
  assertSent("openai", requests[1]?.tools, requests[1]?.messages?.slice(2));
});

test("OpenAI's Responses", async (context) => {
  const requests = script(context, (calls) => ({
    output: calls.map(({ id, name, arguments: given }) => {
      return { type: "function_call", call_id: id, name, arguments: JSON.stringify(given) };
    }),
  }));
  await loops.withResponses(new OpenAI(keys), "model", tools, "Go");
  assertSent("openai_responses", requests[1]?.tools, requests[1]?.input);
});

test("Gemini", async (context) => {
  const requests = script(context, (calls) => {
    const parts = calls.map(({ id, name, arguments: args }) => ({
      functionCall: { id, name, args },
    }));
    return { candidates: [{ content: { role: "model", parts } }] };
  });
  await loops.withGemini(
    new GoogleGenAI({ apiKey: "none", vertexai: false }),
    "model",
    tools,
    "Go",
  );
  assertSent("gemini", requests[1]?.tools, requests[1]?.contents?.slice(2));
});

test("Gemini's Interactions", async (context) => {
  const requests = script(context, (calls) => ({
    id: "i",
    status: calls.length > 0 ? "requires_action" : "completed",
    steps: calls.map((call) => ({ type: "function_call", ...call })),
  }));
  const client = new GoogleGenAI({ apiKey: "none", vertexai: false });
  await loops.withInteractions(client, "model", tools, "Go");
  assertSent("gemini_interactions", requests[1]?.tools, requests[1]?.input);
});

test("MCP", async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1.0.0" });
  await Promise.all([loops.mcpServer(tools).connect(far), client.connect(near)]);
  const answers = [];
  for (const { name, arguments: given } of CALLS) {
    answers.push(await client.callTool({ name, arguments: Object(given) }));
  }
  assertSent("mcp", (await client.listTools()).tools, answers);
  await client.close();
});

test("the AI SDK", () => {
  const example = join(import.meta.dirname, "ai-sdk.js");
  const printed = execFileSync(process.execPath, [example], { cwd: root, encoding: "utf8" });
  assert.equal(printed, "I was given src/app.ts, an image/png, an error.\n");
});

// The loops show that our declared types fit the SDKs'. This shows that the real values fit both.
test("the values themselves type-check", () => {
  const SDK_TYPES: [Format, definition: string, message: string][] = [
    ["anthropic", "Anthropic.Tool", "Anthropic.MessageParam"],
    ["openai", "OpenAI.ChatCompletionTool", "OpenAI.ChatCompletionMessageParam"],
    ["openai_responses", "OpenAI.Responses.FunctionTool", "OpenAI.Responses.ResponseInputItem"],
    ["gemini", "gemini.Tool", "gemini.Content"],
    ["gemini_interactions", "gemini.Interactions.Tool", "gemini.Interactions.Step"],
    ["mcp", "mcp.Tool", "mcp.CallToolResult"],
  ];
  const lines = [
    'import type Anthropic from "@anthropic-ai/sdk";',
    'import type * as gemini from "@google/genai";',
    'import type * as mcp from "@modelcontextprotocol/sdk/types.js";',
    'import type { Definitions, Messages } from "fossick";',
    'import type OpenAI from "openai";',
  ];
  for (const [format, definition, message] of SDK_TYPES) {
    for (const type of [definition, `Definitions["${format}"]`]) {
      lines.push(`(${JSON.stringify(tools.definitions(format))}) satisfies ${type}[];`);
    }
    for (const type of [message, `Messages["${format}"]`]) {
      lines.push(`(${JSON.stringify(tools.messages(format, results))}) satisfies ${type}[];`);
    }
  }
  const cwd = import.meta.dirname;
  writeFileSync(join(cwd, "values.ts"), lines.join("\n"));
  const config = { extends: "../tsconfig.json", files: ["values.ts"], include: [] };
  writeFileSync(join(cwd, "tsconfig.json"), JSON.stringify(config));
  const tsc = join(cwd, "../../node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "--noEmit"], { cwd });
  assert.deepEqual({ status, errors: String(stdout) }, { status: 0, errors: "" });
});
