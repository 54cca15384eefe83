// Closing an engine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, Tools } from "fossick";
import { endless, project, runScript, SLOW } from "./trees.js";

const closed = { name: "FossickError", code: "closed", message: "the engine is closed" };

test("every later call fails, and closing twice is harmless", async () => {
  const engine = new Engine(project());
  const tools = new Tools(engine);
  const [unstarted, started] = [engine.grepStream("TODO"), engine.readFileStream("README.md")];
  await started.next();
  engine.close();
  engine.close();
  for (const call of [
    () => engine.grep("TODO"),
    () => engine.glob("*"),
    () => engine.readFile("README.md"),
    () => engine.warm(),
    () => engine.roundedFileCount(),
    () => engine.status(),
    () => engine.globStream("*").next(),
    () => unstarted.next(),
    () => started.next(),
    () => new Tools(engine),
    () => tools.call("glob", { pattern: "*" }),
    () => tools.respond("anthropic", []),
    () => tools.definitions("mcp"),
  ]) {
    await assert.rejects(async () => call(), closed);
  }
});

test("`using` closes it, and no other engine", async () => {
  const other = new Engine(project());
  let tools: Tools;
  {
    using engine = new Engine(other.root);
    tools = new Tools(engine);
    assert.equal((await tools.call("glob", { pattern: "*.md" })).text, "README.md");
  }
  await assert.rejects(tools.call("glob", { pattern: "*.md" }), closed);
  assert.equal((await other.glob("*.md")).total, 1);
});

const onLinux = { skip: process.platform !== "linux" };

test("calls in flight fail, and all is freed with nothing collected", onLinux, () => {
  const script = `
    import { readdirSync } from "node:fs";
    import { setImmediate } from "node:timers/promises";
    import { Engine, Tools } from "fossick";

    const SLOW = ${JSON.stringify(SLOW)};
    const held = () => ["task", "fd"].map((name) => readdirSync("/proc/self/" + name).length) + "";
    // Node opens what it prints to on first use.
    process.stdout.write("");
    const before = held();

    const engine = new Engine(".", { timeoutMs: 3_600_000, watch: true });
    const tools = new Tools(engine);
    const streams = [engine.grepStream("é"), engine.grepStream(SLOW), engine.grepStream("é")];
    globalThis.kept = { engine, tools, streams };
    // One is full and waits for its reader, one is awaited, and one has not started.
    await Promise.all([streams[0].next(), streams[1].next()]);
    const calls = [engine.grep(SLOW), tools.call("grep", { pattern: SLOW }), streams[1].next()];
    await engine.glob("*");

    engine.close();
    console.log(...(await Promise.allSettled(calls)).map((call) => call.reason?.code));
    while (held() !== before) await setImmediate();
  `;
  assert.equal(runScript(endless(), script), "closed closed closed");
});
