// What is installed, and the examples in its documentation.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { Engine } from "fossick";
import { project, runScript } from "./trees.js";

function examples(page: string): string {
  const text = readFileSync(join(process.env.FOSSICK_CHECKOUT ?? "", page), "utf8");
  return Array.from(text.matchAll(/^```js\n(.*?)^```/gms), (block) => block[1]).join("\n");
}

test("the tarball is installed with its licences, and can be required", () => {
  const require = createRequire(import.meta.url);
  const files = readdirSync(join(require.resolve("fossick"), "../.."));
  assert.deepEqual(files, ["LICENSE-APACHE", "LICENSE-MIT", "README.md", "dist", "package.json"]);
  assert.equal(require("fossick").Engine, Engine);
});

test("the manual prints what it says", () => {
  const script = examples("docs/node.md");
  const said = Array.from(script.matchAll(/^\s*\/\/ > (.*)/gm), (comment) => comment[1]);
  assert.notEqual(said.length, 0);
  assert.deepEqual(runScript(project(), script).replaceAll("\\", "/").split("\n"), said);
});

test("the README", () => {
  const printed = runScript(project(), examples("crates/fossick-node/README.md"));
  assert.equal(printed.split("\n")[0], `${join("src", "main.js")} 1`);
});
