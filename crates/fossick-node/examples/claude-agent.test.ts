// Runs the Claude Agent SDK's real loop against a scripted API on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import { query } from "@anthropic-ai/claude-agent-sdk";
import type Anthropic from "@anthropic-ai/sdk";
import { Engine, Tools } from "fossick";
import { claudeOptions } from "./claude-agent.js";

const root = join(process.env.FOSSICK_CHECKOUT ?? "", "fixtures/examples");
const tools = new Tools(new Engine(root));

const CALLS = [
  { name: "mcp__fossick__grep", input: { pattern: "class App" } },
  { name: "mcp__fossick__glob", input: { pattern: "*.tsx" } },
  { name: "mcp__fossick__read_file", input: { target_file: "logo.png" } },
  { name: "mcp__fossick__read_file", input: { target_file: "missing" } },
];

type Request = { model: string; tools?: Anthropic.Tool[]; messages: Anthropic.MessageParam[] };

function toolResults({ messages }: Request) {
  const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  return blocks.filter((block) => block.type === "tool_result");
}

/** The events of a reply that makes `CALLS`, or that ends the turn once they are answered. */
function* reply(request: Request) {
  const isDone = toolResults(request).length > 0;
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = isDone ? "msg_2" : "msg_1";
  const message = { id, type: "message", role: "assistant", model: request.model, content: [] };
  yield { type: "message_start", message: { ...message, usage } };
  if (isDone) {
    yield { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } };
    yield { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Done" } };
    yield { type: "content_block_stop", index: 0 };
  } else {
    for (const [index, { name, input }] of CALLS.entries()) {
      const content_block = { type: "tool_use", id: `toolu_${index}`, name, input: {} };
      const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
      yield { type: "content_block_start", index, content_block };
      yield { type: "content_block_delta", index, delta };
      yield { type: "content_block_stop", index };
    }
  }
  yield { type: "message_delta", delta: { stop_reason: isDone ? "end_turn" : "tool_use" }, usage };
  yield { type: "message_stop" };
}

/** Starts the API. Gives its address, and the requests that it gets. */
async function serve(context: TestContext) {
  const requests: Request[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.url?.split("?")[0] !== "/v1/messages") return response.writeHead(404).end();
    const request = (await json(incoming)) as Request;
    requests.push(request);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of reply(request)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

test("the Claude Agent SDK", { timeout: 120_000 }, async (context) => {
  const { url, requests } = await serve(context);
  const home = mkdtempSync(join(tmpdir(), "fossick-"));
  context.after(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: home,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "none",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    // The real API has this on, and it hides MCP tools that do not ask to be loaded.
    ENABLE_TOOL_SEARCH: "true",
    // The script is also the proxy, so that nothing leaves loopback.
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1",
  };
  const options = { ...claudeOptions(tools), cwd: root, env, settingSources: [], maxTurns: 3 };
  let answer = "";
  for await (const message of query({ prompt: "Go", options })) {
    if (message.type === "result" && message.subtype === "success") answer = message.result;
  }
  assert.equal(answer, "Done");

  const last = requests.at(-1);
  assert.ok(last?.tools);
  const offered = new Map(last.tools.map((tool) => [tool.name, tool]));
  const builtIn = ["Grep", "Glob", "Read"].filter((name) => offered.has(name));
  assert.deepEqual(builtIn, ["Read"]);
  for (const { name, description, input_schema } of tools.definitions("anthropic")) {
    const tool = offered.get(`mcp__fossick__${name}`);
    assert.deepEqual([tool?.description, tool?.input_schema], [description, input_schema]);
  }

  const results = toolResults(last).sort((a, b) => a.tool_use_id.localeCompare(b.tool_use_id));
  const [grep, glob, image, missing] = results;
  assert.deepEqual(grep?.content, [{ type: "text", text: "src/app.ts" }]);
  assert.deepEqual(glob?.content, [{ type: "text", text: "src/ui/a.tsx" }]);
  const data = readFileSync(join(root, "logo.png"), "base64");
  assert.ok(Array.isArray(image?.content));
  assert.deepEqual(image.content.find((block) => block.type === "image")?.source, {
    type: "base64",
    media_type: "image/png",
    data,
  });
  assert.match(String(missing?.content), /"missing" does not exist/);
  assert.deepEqual(
    results.map((result) => result.is_error ?? false),
    [false, false, false, true],
  );
});
