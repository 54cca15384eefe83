// The typed calls: that each option arrives, and each result comes back whole.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { Engine, FossickError, type GrepOptions, type Strings, Tools } from "fossick";
import { project } from "./trees.js";

const PIXEL =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";
const root = project();
const engine = new Engine(root, { deny: "*.pem" });

test("grep gives lines and a report", async () => {
  const { files, report } = await engine.grep("port$");
  const line = { number: 3, text: "// TODO: read the port", isMatch: true, matches: [[18, 22]] };
  const lines = [{ ...line, byteOffset: 14, cutBefore: 0, cutAfter: 0 }];
  assert.deepEqual(files, [{ path: join("src", "main.js"), count: 1, lines }]);
  assert.deepEqual(report, {
    end: "complete",
    nextOffset: null,
    searched: 4,
    notUtf8: 0,
    skipped: { ignored: 1, denied: 1 },
    skippedExamples: { ignored: ["build"], denied: [] },
    partialDocuments: 0,
    unlabelled: 0,
    unshownMatches: [],
    ignoredDirectories: ["build"],
    directories: [],
  });
});

const GREPS: [Strings, GrepOptions, string[]][] = [
  [["^import", "^func"], {}, ["import tides", "function high() {"]],
  ["high", { paths: "src/tides.js" }, ["function high() {"]],
  ["high", { globs: ["!main.js"] }, ["function high() {"]],
  ["ides$", { types: "md" }, ["# Tides"]],
  ["ides$", { typesNot: "md" }, ["import tides"]],
  ["TIDES$", { case: "insensitive" }, ["# Tides", "import tides"]],
  [") {", { literal: true }, ["function high() {"]],
  ["port", { word: true }, ["// TODO: read the port"]],
  ["TODO", { invert: true, globs: "tides.js" }, ["function high() {"]],
  ["\\{.  r", { multiline: true, dotAll: true, limit: 1 }, ["function high() {"]],
  ["\\d\\.\\d", { onlyMatching: true }, ["4.2"]],
  ["the port", { before: 1 }, ["", "// TODO: read the port"]],
  ["^import", { after: 1 }, ["import tides", ""]],
  ["metres", { maxLineChars: 6 }, ["metres"]],
  ["generated", { noIgnore: true }, ["// TODO: generated"]],
  ["ides$", { sort: "modified" }, ["import tides", "# Tides"]],
  ["ides$", { offset: 1, timeoutMs: undefined }, ["import tides"]],
  ["TODO", { output: "files" }, []],
];
for (const [pattern, options, expected] of GREPS) {
  test(`grep with ${JSON.stringify(options)}`, async () => {
    const { files } = await engine.grep(pattern, options);
    assert.notEqual(files.length, 0);
    const texts = files.flatMap((file) => file.lines.map((line) => line.text));
    assert.deepEqual(texts, expected);
  });
}

test("ranges index the text", async () => {
  const cases: [string | Buffer, string, string[]][] = [
    ["é😀 naïve 😀 naïve", "naïve|😀", ["😀", "naïve", "😀", "naïve"]],
    [Buffer.from("\xff\xf0\x9f one \xc3 two", "latin1"), "one|two", ["one", "two"]],
    ["a😀b", "(?-u:\\x98)", ["😀"]],
    [Buffer.from("\ufeffé😀 one", "utf16le"), "one", ["one"]],
  ];
  for (const [wide, pattern, expected] of cases) {
    const { files } = await new Engine(project({ wide })).grep(pattern, { paths: "wide" });
    const line = files[0]?.lines[0];
    const matched = line?.matches.map((range) => line.text.slice(...range));
    assert.deepEqual(matched, expected);
  }
});

test("names that are not UTF-8 stay apart", { skip: process.platform !== "linux" }, async () => {
  const folder = project();
  for (const name of ["caf\xe8", "caf\xe9"]) {
    writeFileSync(Buffer.from(join(folder, name), "latin1"), "kiwi\n");
  }
  const { files } = await new Engine(folder).grep("kiwi");
  const found = files.map((file) => `${file.path} ${file.count}`);
  assert.deepEqual(found, ["caf\ufffd 1", "caf\ufffd 1"]);
});

test("glob", async () => {
  const { files } = await engine.glob("*.js");
  assert.deepEqual(
    files.map((file) => [basename(file.path), file.ignored, file.modifiedMs]),
    [
      ["main.js", false, 10_000_000],
      ["tides.js", false, 9_999_000],
      ["out.js", true, 9_997_000],
    ],
  );
  const order = { sort: "path", ignored: "mixed", hidden: false } as const;
  const page = await engine.glob("*", { ...order, offset: 1, limit: 1 });
  assert.deepEqual(page.files, [
    { path: join("build", "out.js"), ignored: true, modifiedMs: null, size: null },
  ]);
  assert.deepEqual([page.total, page.report.end, page.report.nextOffset], [4, "limit", 2]);
  assert.equal((await engine.glob("*", { path: "src" })).total, 2);
});

test("readFile", async () => {
  const part = await engine.readFile("src/main.js", { offset: 3, limit: 1, column: 4 });
  assert.match(part.text, /^3→\W*TODO: read the port\n/);
  assert.deepEqual(
    [part.kind, part.end, part.nextOffset, part.totalLines],
    ["text", "limit", 4, 4],
  );
  const old = Buffer.from("crème", "latin1");
  const other = new Engine(project({ pixel: Buffer.from(PIXEL, "base64"), old }));
  const { images } = await other.readFile("pixel");
  assert.deepEqual(images, [{ mediaType: "image/png", data: PIXEL }]);
  assert.equal((await other.readFile("old", { encoding: "latin1" })).text, "1→crème");
});

test("settings", async () => {
  const [src, build] = [join(root, "src"), join(root, "build")];
  const narrow = new Engine(src, { allow: build, exclude: "main.js", threads: 3, watch: true });
  assert.deepEqual([narrow.root, narrow.threads, await narrow.roundedFileCount()], [src, 3, 1]);
  const { files } = await narrow.grep("TODO", { paths: [".", build] });
  const paths = files.map((file) => file.path);
  assert.deepEqual(paths, ["tides.js", join(build, "out.js")]);
  const free = new Engine(src, { confined: false });
  assert.equal((await free.readFile("../README.md")).text, "1→# Tides");
  const hurried = new Engine(root, { timeoutMs: 0 });
  await assert.rejects(hurried.readFile("README.md"), { code: "timeout" });
});

test("an index is kept between engines", async () => {
  const settings = { indexDir: join(project(), "cache"), trustStamps: true };
  await new Engine(root, settings).warm();
  const reader = new Engine(root, { ...settings, updateCache: false });
  await reader.grep("TODO");
  const { storedIndex, indexedFiles } = reader.status();
  assert.ok(storedIndex.isOn && indexedFiles > 0);
});

test("status says why the cache is off", () => {
  const { cache, watch, cacheLimit, threads } = new Engine(root, {
    cacheLimit: 0,
    threads: 3,
  }).status();
  assert.deepEqual([cache.isOn, watch.isOn, cacheLimit, threads], [false, false, 0, 3]);
  assert.ok(cache.reason);
});

test("cache controls", async (context) => {
  // The cache leaves out files that have just changed, and the checkout's have not.
  const old = new Engine(join(process.env.FOSSICK_CHECKOUT ?? "", "crates"));
  assert.equal(await old.warm(), "complete");
  if (old.cacheBytes === 0) return context.skip("this file system is not cached");
  old.clearCache();
  assert.equal(old.cacheBytes, 0);
  old.setCacheLimit(0);
  assert.deepEqual([await old.warm(), old.cacheBytes], ["complete", 0]);
});

test("failures reject with a code", async () => {
  const cases: [unknown, object, string, RegExp][] = [
    ["(", {}, "invalid_pattern", /unclosed/],
    ["a", { paths: "src/mian.js" }, "not_found", /main\.js/],
    ["a", { paths: "key.pem" }, "denied", /policy/],
    ["a", { output: "all" }, "invalid_argument", /^output: .*lines/],
    ["a", { limit: -1 }, "invalid_argument", /^limit: /],
    ["a", { limit: 1.5 }, "invalid_argument", /^limit: /],
    ["a", { limit: Number.NaN }, "invalid_argument", /^limit: /],
    ["a", { literal: "yes" }, "invalid_argument", /^literal: /],
    ["a", { ignoreCase: true }, "invalid_argument", /^ignoreCase: there is no such option/],
    ["a", { types_not: "md" }, "invalid_argument", /^types_not: there is no such option/],
    ["a", { typesNot: [7] }, "invalid_argument", /^typesNot\[0\]: /],
    ["a", { timeoutMs: -1 }, "invalid_argument", /^timeoutMs: .*not negative/],
    ["a", { timeout: 1 }, "invalid_argument", /^timeout: there is no such option/],
    ["a", { onMatch() {} }, "invalid_argument", /^onMatch: /],
    [/a/, {}, "invalid_argument", /^pattern: it must be a string, but is a RegExp$/],
    [null, {}, "invalid_argument", /^pattern: it must be a string, but is null$/],
  ];
  for (const [pattern, options, code, message] of cases) {
    const call = engine.grep(pattern as string, options);
    await assert.rejects(call, { code, message });
    await assert.rejects(call, FossickError);
  }
});

test("every call refuses unknown options", async () => {
  const [options, refusal] = [{ colour: true } as object, { message: /^colour: / }];
  assert.throws(() => new Engine(root, options), refusal);
  assert.throws(() => new Tools(engine, options), refusal);
  await assert.rejects(engine.glob("*", options), refusal);
  await assert.rejects(engine.readFile("README.md", options), refusal);
  await assert.rejects(engine.warm(options), refusal);
  await assert.rejects(new Tools(engine).call("glob", {}, options), refusal);
});

test("plain lines come with their sections, and raw gives a notebook's JSON", async () => {
  const json = '{"cells": [{"cell_type": "code", "source": "import kiwi"}]}';
  const books = new Engine(project({ "a.ipynb": json }));
  const { lines } = await books.readFile("a.ipynb", { offset: 2, lines: true });
  const section = { kind: "cell", number: 1, name: null };
  assert.deepEqual(lines, [{ number: 2, text: "import kiwi", lineEnd: "\n", section }]);
  assert.equal((await books.readFile("a.ipynb", { format: "raw" })).text, `1→${json}`);
  const { text } = await books.readFile("a.ipynb", { region: [0, 0, 9, 9] });
  assert.match(text, /region had no effect/);
});
