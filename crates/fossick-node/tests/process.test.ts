// Exits, collection and worker threads, each in a process whose search would take an age.

import assert from "node:assert/strict";
import { test } from "node:test";
import { endless, runScript, SLOW } from "./trees.js";

const tree = endless();
const PRELUDE = `
  import { once } from "node:events";
  import { readdirSync, readFileSync } from "node:fs";
  import { setImmediate } from "node:timers/promises";
  import { isMainThread, parentPort, Worker } from "node:worker_threads";
  import { Engine } from "fossick";

  const SLOW = ${JSON.stringify(SLOW)};
  const engine = new Engine(".", { timeoutMs: 3_600_000, threads: 1, cacheLimit: 0 });

  function isCall(thread) {
    try {
      return readFileSync("/proc/self/task/" + thread + "/comm", "utf8") === "fossick-call\\n";
    } catch {
      return false;
    }
  }
  // A call's thread ends soon after its search has, and not before.
  async function untilIdle(turn = () => {}) {
    while (process.platform === "linux" && readdirSync("/proc/self/task").some(isCall)) {
      await setImmediate(turn());
    }
  }
`;
const run = (script: string) => runScript(tree, PRELUDE + script);

test("neither an idle engine nor an unread stream keeps the process alive", () => {
  const script = `
    globalThis.streams = [engine.grepStream(SLOW), engine.grepStream(SLOW)];
    console.log((await streams[0].next()).value.path);
  `;
  assert.equal(run(script), "a");
});

test("breaking out stops the search", () => {
  const script = `
    globalThis.kept = engine.grepStream(SLOW);
    for await (const file of kept) {
      console.log(file.path);
      break;
    }
    await untilIdle();
  `;
  assert.equal(run(script), "a");
});

test("collecting a stream stops the search", () => {
  const script = `
    console.log((await engine.grepStream(SLOW).next()).value.path);
    await untilIdle(gc);
  `;
  assert.equal(run(script), "a");
});

test("exit with calls in flight", () => {
  const script = `
    for (let count = 0; count < 8; count++) engine.grep(SLOW);
    console.log((await engine.glob("a")).total);
    process.exit();
  `;
  assert.equal(run(script), "1");
});

test("workers search, and can be terminated while they do", () => {
  const script = `
    if (isMainThread) {
      const totals = new Set();
      for (let round = 0; round < 5; round++) {
        await Promise.all([1, 2, 3, 4].map(async () => {
          const worker = new Worker(new URL(import.meta.url));
          totals.add((await once(worker, "message"))[0]);
          await worker.terminate();
        }));
      }
      await untilIdle();
      console.log(...totals);
    } else {
      const { total } = await engine.glob("b199?");
      engine.grep(SLOW);
      parentPort.postMessage(total);
      for (;;) await Promise.all([1, 2, 3, 4].map(() => engine.readFile("a")));
    }
  `;
  assert.equal(run(script), "10");
});
