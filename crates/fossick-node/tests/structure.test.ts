// Definitions and directories.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, Tools, type ToolsSettings } from "fossick";
import { project } from "./trees.js";

const CODE = "class Port:\n    def depth(self):\n        return 12\n";
const engine = new Engine(project({ "port.py": CODE }), { deny: "*.pem" });
const depth = {
  name: "depth",
  kind: "method",
  line: 2,
  start: 2,
  end: 3,
  qualified: "Port.depth",
  signature: "def depth(self)",
};

test("a line has its definition, if that is asked for", async () => {
  const within = async (definitions: boolean) =>
    (await engine.grep("12", { definitions })).files[0]?.lines[0]?.within;
  assert.deepEqual([await within(true), await within(false)], [depth, undefined]);
});

test("a read gives an outline, or a symbol by its name or its line", async () => {
  const { outline } = await engine.readFile("port.py", { outline: true });
  assert.deepEqual(outline?.[1], { ...depth, depth: 1 });
  for (const symbol of ["Port.depth", 3]) {
    const { lines } = await engine.readFile("port.py", { symbol, lines: true });
    assert.deepEqual(
      lines.map((line) => line.number),
      [2, 3],
    );
  }
  await assert.rejects(engine.readFile("port.py", { symbol: "dpeth" }), { code: "not_found" });
});

test("a directory gives a symbol from any file, or several levels", async () => {
  const { outline, lines } = await engine.readFile(".", { symbol: "Port.depth", lines: true });
  assert.deepEqual([outline?.[0]?.path, lines[0]?.path], ["port.py", "port.py"]);
  const { entries } = await engine.readFile(".", { depth: 2 });
  assert.ok(entries?.some((entry) => entry.name.endsWith("main.js")));
});

test("a read lists a directory", async () => {
  const { kind, entries } = await engine.readFile(".");
  const directory = { isDir: true, isLink: false, size: null };
  assert.equal(kind, "directory");
  assert.ok(entries?.[0]?.modifiedMs);
  const timeless = entries.map(({ modifiedMs: _, ...rest }) => rest);
  assert.deepEqual(timeless.slice(0, 2), [
    { name: "build", ...directory, ignored: true, files: null },
    { name: "src", ...directory, ignored: false, files: 2 },
  ]);
  const { data } = await new Tools(engine).call("read_file", { target_file: ".", limit: 1 });
  assert.deepEqual(data.entries, [{ name: "build", is_dir: true, ignored: true }]);
});

test("glob ignores case, and reports directories", async () => {
  const named = await engine.glob("SRC", { ignoreCase: true, directories: true });
  assert.deepEqual(named.report.directories, ["src"]);
  const cut = await engine.glob("src/*", { limit: 1, directories: true });
  assert.deepEqual(cut.remaining, [{ directory: "src", files: 1 }]);
});

test("a host chooses what grep says of definitions, and its default mode", async () => {
  const grep = (settings: ToolsSettings) =>
    new Tools(engine, { contentByDefault: true, ...settings }).call("grep", { pattern: "12" });
  assert.match((await grep({})).text, /\[2-3 Port\.depth\]\n2- {4}def depth/);
  const plain = await grep({ labelDefinitions: false, expandDefinitions: false });
  assert.match(plain.text, /^port\.py\n3: {8}return 12/);
});
