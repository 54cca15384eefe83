// fff.mjs PREFIX: indexes the current directory with the fff that is installed under PREFIX. For
// each line `[pattern, ignoresCase]` on stdin, it prints the milliseconds taken.
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";

const require = createRequire(join(process.argv[2] ?? ".", "index.js"));
const finder = require("@ff-labs/fff-node").FileFinder.create({ basePath: process.cwd() }).value;
await finder.waitForIndexReady(300_000);

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {[string, boolean]} */
  const [pattern, ignoresCase] = JSON.parse(line);
  const start = performance.now();
  // Every match, as rg gives; and its faster plain mode wherever the pattern allows.
  const found = finder.grep(pattern, {
    mode: /[\\|]/.test(pattern) ? "regex" : "plain",
    smartCase: ignoresCase,
    pageSize: 1_000_000,
    maxMatchesPerFile: 1_000_000,
  });
  const elapsed = performance.now() - start;
  if (!found.ok) throw new Error(found.error);
  process.stdout.write(`${elapsed}\n`);
}
finder.destroy();
