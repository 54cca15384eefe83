// What is installed, and the examples in its documentation.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Engine } from "fossick";
import { project, runScript } from "./trees.js";

const require = createRequire(import.meta.url);
const installed = join(require.resolve("fossick"), "../..");
const checkedIn = (file: string) =>
  readFileSync(join(process.env.FOSSICK_CHECKOUT ?? "", file), "utf8");

function examples(page: string): string {
  const blocks = checkedIn(page).matchAll(/^```js\n(.*?)^```/gms);
  return Array.from(blocks, (block) => block[1]).join("\n");
}

test("the tarball is installed with its licences, and can be required", () => {
  const files = readdirSync(installed);
  const licences = ["LICENSE-APACHE", "LICENSE-MIT", "LICENSE-THIRD-PARTY"];
  assert.deepEqual(files, [...licences, "README.md", "dist", "package.json"]);
  assert.equal(require("fossick").Engine, Engine);
});

test("its version is Cargo's", () => {
  const version = checkedIn("Cargo.toml").match(/^version = "(.+)"/m)?.[1];
  assert.equal(require(join(installed, "package.json")).version, version);
});

test("a panic does not cross", async () => {
  const inner = (name: string) => import(pathToFileURL(join(installed, "dist", name)).href);
  const [{ addon }, { prepare, run }] = [await inner("native.js"), await inner("job.js")];
  for (const place of ["caller", "job"]) {
    const call = async () => run(prepare({}, () => addon.panicIn(place)));
    await assert.rejects(call, { name: "FossickError", code: "internal" });
  }
  assert.equal((await new Engine(project()).glob("*.md")).total, 1);
});

test("the manual prints what it says", () => {
  const script = examples("docs/node.md");
  const said = Array.from(script.matchAll(/^\s*\/\/ > (.*)/gm), (comment) => comment[1]);
  assert.notEqual(said.length, 0);
  const harbour = join(process.env.FOSSICK_CHECKOUT ?? "", "fixtures/harbour");
  assert.deepEqual(runScript(harbour, script).replaceAll("\\", "/").split("\n"), said);
});

test("the project's README", () => {
  const printed = runScript(process.env.FOSSICK_CHECKOUT ?? "", examples("README.md"));
  assert.match(printed, /^src\/boat\.py\n\[11-13 Boat\.can_sail\]\n/);
});

test("the README", () => {
  const printed = runScript(project(), examples("crates/fossick-node/README.md"));
  assert.equal(printed.split("\n")[0], `${join("src", "main.js")} 1`);
});
