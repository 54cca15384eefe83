// The entry point for tool calls, and the catalog.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Catalog, Engine, type Handler, type Progress, Tools } from "fossick";
import { DOT, project } from "./trees.js";

const engine = new Engine(project(), { deny: "*.pem" });
const tools = new Tools(engine);
const inputSchema = { type: "object", properties: { port: { type: "string" } } };
const tides = { name: "listTides", description: "High and low water", inputSchema };
const use = { tool_name: "harbour__listTides", tool_input: { port: "Brest" } };

function harbour(): Catalog {
  const catalog = new Catalog();
  catalog.setServer("harbour", [tides, { name: "book_berth" }]);
  return catalog;
}

test("definitions", () => {
  const names = tools.definitions("mcp").map((tool) => tool.name);
  assert.deepEqual(names, ["grep", "glob", "read_file"]);
  const [grep] = new Tools(engine, { subagent: "explore" }).definitions("anthropic");
  assert.match(String(grep?.description), /use explore/);
  assert.equal(
    tools.definitions<{ function: { name: string } }>("openai")[0]?.function.name,
    "grep",
  );
  assert.equal(tools.definitions("openai_responses")[0]?.strict, false);
});

test("a call takes an object or its JSON", async () => {
  const result = await tools.call("grep", { pattern: "metres" });
  assert.deepEqual(result, await tools.call("grep", '{"pattern": "metres"}'));
  assert.deepEqual(
    [result.isError, result.title, result.summary],
    [false, "Search", "Found 1 file"],
  );
  assert.match(result.verboseSummary, /⎿ {2}src\/tides\.js/);
  assert.deepEqual(result.data.files, [{ path: "src/tides.js" }]);
});

test("budgets", async () => {
  const small = new Tools(engine, { lineChars: 6 });
  const { text } = await small.call("grep", { pattern: "metres", output_mode: "content" });
  assert.ok(text.includes("metres") && !text.includes("return"));
  const { data } = await new Tools(engine, { textBytes: 1 }).call("glob", { pattern: "*" });
  assert.equal(data.end, "limit");
});

test("a model's mistake is a result", async () => {
  const cases: [string, unknown, string][] = [
    ["grep", { pattern: "(" }, "invalid_pattern"],
    ["grep", { pattern: "\ud83d" }, "invalid_argument"],
    ["grep", '{"pattern": "', "invalid_argument"],
    ["grep", ["TODO"], "invalid_argument"],
    ["grep", undefined, "invalid_argument"],
    ["read_file", { target_file: "key.pem" }, "denied"],
    ["use_tool", use, "not_found"],
  ];
  for (const [name, args, error] of cases) {
    const { isError, data } = await tools.call(name, args);
    assert.deepEqual([isError, data], [true, { error }]);
  }
});

test("progress", async () => {
  const news: Progress[] = [];
  const options = { onProgress: (progress: Progress) => news.push(progress) };
  await tools.call("glob", { pattern: "*.js" }, options);
  assert.deepEqual(news.splice(0), [{ found: 3 }]);
  const { text } = await tools.call("read_file", { target_file: "src/main.js" }, options);
  assert.equal(news.map((progress) => progress.text).join(""), text);
  const onProgress = () => assert.fail("the host's own bug");
  await assert.rejects(tools.call("glob", { pattern: "*" }, { onProgress }), /own bug/);
});

test("catalog", () => {
  const catalog = harbour();
  const { hits, totalHiddenTools } = catalog.search("the next tide");
  const tool = { ...tides, server: "harbour", qualifiedName: "harbour__listTides" };
  assert.deepEqual([hits.map((hit) => hit.tool), totalHiddenTools], [[tool], 1]);
  catalog.setUnavailable("harbour", "closed");
  const closed = { hits: [], totalHiddenTools: 0, unavailable: { harbour: "closed" } };
  assert.deepEqual(catalog.search("tide"), closed);
  catalog.removeServer("harbour");
  assert.deepEqual(catalog.search("tide").unavailable, {});
  assert.throws(() => catalog.setServer("harbour", [{} as never]), { code: "invalid_argument" });
});

test("a sloppy definition costs nothing", () => {
  const catalog = harbour();
  catalog.setServer("pier", [{ name: "fish", description: "é😀\ud83d", inputSchema: 7 as never }]);
  const tool = catalog.search("fish \ud83d").hits[0]?.tool;
  assert.deepEqual([tool?.description, tool?.inputSchema], ["é😀\ufffd", { type: "object" }]);
});

test("use_tool runs the handler", async () => {
  const images = [{ mediaType: "image/png", data: DOT }];
  const handler: Handler = async (tool, input, { timeoutMs }) => {
    if (tool.name === "book_berth") throw new Error("the harbour is full");
    return timeoutMs ? `${input.port} in ${timeoutMs}` : { text: "A chart", images };
  };
  const all = new Tools(engine, { catalog: harbour(), handler });
  assert.match((await all.call("search_tool", { query: "tide" })).text, /^harbour__listTides/);
  assert.equal((await all.call("use_tool", use, { timeoutMs: 3 })).text, "Brest in 3");
  const chart = await all.call("use_tool", use);
  assert.deepEqual([chart.isError, chart.text, chart.images], [false, "A chart", images]);
  const failed = await all.call("use_tool", { tool_name: "book_berth" });
  assert.deepEqual(
    [failed.text, failed.data],
    ["Error: the harbour is full", { error: "unavailable" }],
  );
  assert.deepEqual((await all.call("use_tool", { tool_name: "tide" })).data, {
    error: "not_found",
  });
  assert.throws(() => new Tools(engine, { handler }), /go together/);
});

test("an argument of the wrong type is named", async () => {
  const tools = new Tools(engine);
  assert.throws(() => new Tools("." as never), /engine: it must be an Engine or a Remote/);
  assert.throws(() => new Engine({} as never), /root: it must be a string/);
  assert.throws(() => tools.definitions(undefined as never), /format: it must be a string/);
  await assert.rejects(tools.respond({} as never, {}), /format: it must be a string/);
  await assert.rejects(engine.grep(/x/ as never), /pattern: it must be a string, but is a RegExp/);
});

test("the budget holds for a handler's answer too", async () => {
  const handler = () => ({
    text: "tide ".repeat(999),
    images: [{ mediaType: "image/png", data: "A" }],
  });
  const budget = { chars: 900, vision: false };
  const small = new Tools(engine, { catalog: harbour(), handler, budget });
  const { text, images } = await small.call("use_tool", use);
  assert.ok(text.length <= 900 && images.length === 0);
  assert.match(text, /bytes are left out here.*takes no images/s);
  assert.throws(() => new Tools(engine, { budget: { token: 1 } as never }), /token/);
});
