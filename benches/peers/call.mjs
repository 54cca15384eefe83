// call.mjs PREFIX [CATALOG]: for each line `[tool, arguments]` on stdin, makes that call on the
// current directory and prints `[milliseconds, text]`. The package is the one installed under PREFIX.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";

const [prefix = ".", listed] = process.argv.slice(2);
const { Catalog, Engine, Tools } = createRequire(join(prefix, "index.js"))("fossick");

let options = {};
if (listed) {
  const catalog = new Catalog();
  catalog.setServer("bench", JSON.parse(readFileSync(listed, "utf8")));
  options = { catalog, handler: () => "" };
}
const tools = new Tools(new Engine("."), options);

for await (const line of createInterface({ input: process.stdin })) {
  const [tool, args] = JSON.parse(line);
  const start = performance.now();
  const { text } = await tools.call(tool, args);
  process.stdout.write(`${JSON.stringify([performance.now() - start, text])}\n`);
}
