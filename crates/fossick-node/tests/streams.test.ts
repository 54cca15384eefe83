// Streams give what the collected calls do, and a signal stops either.

import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { link, stat } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { AbortError, Engine, type FileMatches, Tools } from "fossick";
import { endless, project, SLOW } from "./trees.js";

const numbers = (length: number) => Array.from({ length }, (_, number) => number);
const large = new Engine(
  project({
    ...Object.fromEntries(numbers(2500).map((number) => [`${number}.txt`, "né\n"])),
    "large.txt": numbers(50_000).join(" né 😀\n"),
  }),
);
const slow = new Engine(endless(), { timeoutMs: 3_600_000, threads: 1, cacheLimit: 0 });

async function gather<Item>(stream: AsyncIterable<Item>): Promise<Item[]> {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

test("grepStream", async () => {
  const flatten = (files: FileMatches[]) =>
    files.flatMap(({ path, lines }) => lines.map((line) => ({ path, ...line })));
  const [whole, stream] = [await large.grep("né"), large.grepStream("né")];
  assert.deepEqual([whole.files.length, whole.files.at(-1)?.lines.length], [2501, 49_999]);
  assert.equal(whole.files.at(-1)?.count, 49_999);
  assert.deepEqual(flatten(await gather(stream)), flatten(whole.files));
  assert.deepEqual(stream.outcome, whole.report);
});

test("a collected grep ends at its limit, and gives the next offset", async () => {
  const root = project({ "0.log": `${"x".repeat(2 ** 20)}\n` });
  for (const at of numbers(99)) await link(join(root, "0.log"), join(root, `${at + 1}.log`));
  const options = { globs: "*.log", matchRanges: false, offset: 2, timeoutMs: 3_600_000 };
  const { files, report } = await new Engine(root).grep("x", options);
  assert.deepEqual([files.length, report.end, report.nextOffset], [95, "limit", 97]);
});

test("globStream", async () => {
  for (const sort of ["path", "modified"] as const) {
    const whole = await large.glob("*.txt", { sort });
    const stream = large.globStream("*.txt", { sort });
    assert.deepEqual(await gather(stream), whole.files);
    assert.deepEqual([whole.total, stream.outcome], [2501, whole.report]);
  }
});

test("readFileStream", async () => {
  const stream = large.readFileStream("large.txt");
  const chunks = await gather(stream);
  assert.ok(chunks.length > 1 && chunks.every((chunk) => Buffer.byteLength(chunk) <= 4096));
  assert.equal(chunks.join(""), stream.outcome?.text);
  assert.deepEqual(stream.outcome, await large.readFile("large.txt"));
});

test("a bad pattern is thrown by the loop", async () => {
  await assert.rejects(gather(large.grepStream("(")), { code: "invalid_pattern" });
});

test("an abort ends a stream between two items", async () => {
  const controller = new AbortController();
  const stream = large.globStream("*.txt", { sort: "path", signal: controller.signal });
  assert.equal((await stream.next()).value.path, "0.txt");
  controller.abort("enough");
  await assert.rejects(stream.next(), { name: "AbortError", code: "cancelled", cause: "enough" });
  assert.equal(stream.outcome, undefined);
});

test("waiting calls leave the event loop and libuv's pool free, until they are aborted", async () => {
  const controller = new AbortController();
  const calls = numbers(8).map(() => slow.grep(SLOW, { signal: controller.signal }));
  assert.ok((await stat(slow.root)).isDirectory());
  controller.abort();
  for (const error of await Promise.all(calls.map((call) => call.catch((error) => error)))) {
    assert.ok(error instanceof AbortError);
    assert.equal(error.partial.report.end, "cancelled");
  }
  assert.deepEqual(getEventListeners(controller.signal, "abort"), []);
});

test("a signal that is already aborted", async () => {
  const signal = AbortSignal.abort();
  await assert.rejects(large.readFile("0.txt", { signal }), AbortError);
  const { data } = await new Tools(large).call("read_file", { path: "0.txt" }, { signal });
  assert.deepEqual(data, { error: "cancelled" });
});

test("an aborted tool call keeps what was found", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  const { data } = await new Tools(slow).call("grep", { pattern: SLOW }, options);
  assert.deepEqual([data.end, data.files], ["cancelled", [{ path: "a" }]]);
});
