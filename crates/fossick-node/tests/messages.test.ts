// From a model's reply to the messages that go back. `examples/` has each API in its own SDK.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Catalog, Engine, Tools } from "fossick";
import { DOT, project } from "./trees.js";

const engine = new Engine(project());
const tools = new Tools(engine);

function chatCall(id: string, name: string, args: object) {
  return { type: "function", id, function: { name, arguments: JSON.stringify(args) } };
}

test("a host's own tools are answered in the same turn", async () => {
  const reply = [chatCall("1", "screenshot", {}), chatCall("2", "glob", { pattern: "*.md" })];
  const [own, ours] = tools.toolCalls("openai", reply);
  assert.ok(own && ours);
  const screenshot = { text: "cut \ud83d", images: [{ mediaType: "image/png", data: DOT }] };
  const messages = tools.messages("openai", [
    [own, screenshot],
    [ours, await tools.call(ours.name, ours.arguments)],
  ]);
  assert.deepEqual(
    messages.map((message) => (message.role === "tool" ? message.content : message.content[1])),
    [
      "cut �",
      "README.md",
      { type: "image_url", image_url: { url: `data:image/png;base64,${DOT}` } },
    ],
  );
  const [failed] = tools.messages("anthropic", [[own, { text: "no screen", isError: true }]]);
  assert.equal(failed?.content[0]?.is_error, true);
});

test("respond runs the handler, and passes on the call's options", async () => {
  const catalog = new Catalog();
  catalog.setServer("sea", [{ name: "tide" }]);
  const withCatalog = new Tools(engine, { catalog, handler: (_, __, it) => `${it.timeoutMs}` });
  const reply = chatCall("1", "use_tool", { tool_name: "sea__tide" });
  assert.deepEqual(await withCatalog.respond("openai", reply, { timeoutMs: 5000 }), [
    { role: "tool", tool_call_id: "1", content: "5000" },
  ]);
});

test("no calls need no messages, and what is not a reply is refused", async () => {
  assert.deepEqual(await tools.respond("openai", undefined), []);
  const invalid = { code: "invalid_argument" };
  await assert.rejects(tools.respond("gemini", [chatCall("1", "glob", {})]), invalid);
  await assert.rejects(tools.respond("mcp", []), invalid);
});

test("an SDK's promise or stream is not taken for a reply with no calls", async () => {
  const promise = Object.assign(Promise.resolve([]), { responsePromise: {} });
  await assert.rejects(tools.respond("openai", promise), /await it first/);
  const stream = { controller: {}, async *[Symbol.asyncIterator]() {} };
  await assert.rejects(tools.respond("openai", stream), /its final message/);
});

test("an image that is not base64 is refused by name", () => {
  const call = { id: "1", name: "screenshot", arguments: {} };
  const images = [{ mediaType: "image/png", data: Buffer.from("PNG") as never }];
  assert.throws(() => tools.messages("openai", [[call, { text: "", images }]]), /base64/);
});

test("another tool's images are mended or left out, in messages and by use_tool", async () => {
  const images = [
    { mediaType: "image/jpeg", data: `data:image/jpeg;base64,${DOT}` },
    { mediaType: "image/png", data: "AAAA" },
  ];
  const catalog = new Catalog();
  catalog.setServer("sea", [{ name: "chart" }]);
  const withCatalog = new Tools(engine, { catalog, handler: () => ({ text: "", images }) });
  const call = { id: null, name: "use_tool", arguments: { tool_name: "chart" } };
  const answers = [
    ...tools.messages("mcp", [[call, { text: "", images }]]),
    await withCatalog.respond("mcp", call, { timeoutMs: 60_000 }),
  ];
  for (const { content } of answers) {
    assert.match(JSON.stringify(content[0]), /is mended.*is left out/);
    assert.deepEqual(content.slice(1), [{ type: "image", mimeType: "image/png", data: DOT }]);
  }
});

test("an answer repeats its call's toolset or caller", async () => {
  const use = { type: "tool_use", id: "1", name: "glob", input: {}, toolset_name: "files" };
  assert.equal((await tools.respond("anthropic", use))[0]?.content[0]?.toolset_name, "files");
  const caller = { type: "program", caller_id: "9" };
  const call = { type: "function_call", call_id: "1", name: "glob", arguments: "{}", caller };
  assert.deepEqual((await tools.respond("openai_responses", call))[0]?.caller, caller);
});
