// The options and results that the package declares are those of the Rust forms. An error for an
// unknown option, or an unknown choice, lists what Rust accepts.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Engine, Remote, Tools } from "fossick";
import { project } from "./trees.js";

const dist = dirname(createRequire(import.meta.url).resolve("fossick"));
const files = ["options.d.ts", "results.d.ts", "tools.d.ts"];
const declarations = files.map((file) => readFileSync(join(dist, file), "utf8")).join("");
const engine = new Engine(project());

/** The type of each field of an interface, by name, with those that it inherits. */
function declared(name: string): Map<string, string> {
  const pattern = new RegExp(`^export interface ${name}(?: extends (\\w+))? \\{(.*?)^\\}`, "ms");
  const [, parent, body = ""] = declarations.match(pattern) ?? assert.fail(`no ${name}`);
  const fields = parent ? declared(parent) : new Map<string, string>();
  for (const [, field = "", type = ""] of body.matchAll(/^ {4}(\w+)\??: (.*)/gm)) {
    fields.set(field, type);
  }
  return fields;
}

/** The words that follow `marker` in the error that `call` throws. */
async function accepted(call: () => unknown, marker: string): Promise<Set<string>> {
  try {
    await call();
  } catch (error) {
    const list = (error as Error).message.split(marker)[1] ?? "";
    return new Set(list.replace(/ one of | or /, " ").match(/\w+/g));
  }
  return assert.fail("the call was accepted");
}

const CALLS: Record<string, (options: object) => unknown> = {
  Settings: (options) => new Engine(engine.root, options),
  RemoteSettings: (options) => new Remote(() => "", ".", options),
  ToolCallOptions: (options) => new Tools(engine).call("glob", {}, options),
  ToolsSettings: (options) => new Tools(engine, options),
  GrepOptions: (options) => engine.grep("a", options),
  GlobOptions: (options) => engine.glob("a", options),
  ReadOptions: (options) => engine.readFile("a", options),
  CallOptions: (options) => engine.warm(options),
};
for (const [name, call] of Object.entries(CALLS)) {
  test(`${name} has Rust's options and choices`, async () => {
    const options = declared(name);
    for (const keptInJavaScript of ["signal", "catalog", "handler", "bytes", "onProgress"]) {
      options.delete(keptInJavaScript);
    }
    if (name === "RemoteSettings") options.delete("binary");
    const inRust = await accepted(() => call({ colour: true }), "the options are");
    assert.deepEqual(new Set(options.keys()), inRust);
    for (const [option, type] of options) {
      if (!type.startsWith('"')) continue;
      const choices = await accepted(() => call({ [option]: "?" }), "expected");
      assert.deepEqual(new Set(type.match(/\w+/g)), choices);
    }
  });
}

test("Budget has Rust's fields", async () => {
  const call = () => engine.readFile("a", { budget: { colour: 1 } as object });
  const fields = [...declared("Budget").keys()];
  const inSnakeCase = fields.map((name) => name.replace(/[A-Z]/g, "_$&").toLowerCase());
  assert.deepEqual(new Set(inSnakeCase), await accepted(call, "expected"));
  for (const field of fields) {
    await engine.readFile("README.md", { budget: { [field]: field === "vision" ? true : 1 } });
  }
});

test("results have the declared fields", async () => {
  const { files, report } = await engine.grep("Tides", { definitions: true });
  const line = files[0]?.lines[0];
  const page = await engine.glob("*", { limit: 1, directories: true });
  const content = await engine.readFile("README.md", { lines: true });
  const section = await engine.readFile(".", { symbol: "Tides", lines: true });
  const results = {
    Report: report,
    FileMatches: files[0],
    Line: { page: 1, ...line },
    Definition: line?.within,
    OutlineEntry: section.outline?.[0],
    DirectoryEntry: (await engine.readFile(".")).entries?.[0],
    GlobResult: page,
    FileCount: page.remaining?.[0],
    GlobEntry: (await engine.glob("*")).files[0],
    Status: engine.status(),
    FeatureStatus: engine.status().cache,
    FileContent: content,
    FileInfo: content.file,
    FileLine: section.lines[0],
    ToolResult: await new Tools(engine).call("glob", { pattern: "*" }),
  };
  for (const [name, result] of Object.entries(results)) {
    assert.deepEqual(new Set(Object.keys(result ?? {})), new Set(declared(name).keys()));
  }
});
