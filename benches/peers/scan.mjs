// scan.mjs RG PREFIX: for each line `who pattern` on stdin, scans the current directory and prints
// `[milliseconds, lines]`. The package is the one installed under PREFIX.
import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const [rg = "rg", prefix = "."] = process.argv.slice(2);
const { Engine } = createRequire(join(prefix, "index.js"))("fossick");
const engine = new Engine(".", { cacheLimit: 0 });

/** @type {(who: string, pattern: string) => Promise<number>} */
async function scan(who, pattern) {
  if (who === "fossick") {
    /** @type {{files: {lines: unknown[]}[]}} */
    const { files } = await engine.grep(pattern);
    return files.reduce((lines, file) => lines + file.lines.length, 0);
  }
  const args = ["--no-config", "--hidden", "-n", pattern, "."];
  const { stdout } = await promisify(execFile)(rg, args, { maxBuffer: 1 << 30 });
  return stdout.split("\n").length - 1;
}

for await (const line of createInterface({ input: process.stdin })) {
  const [who = "", pattern = ""] = line.split(" ");
  const start = performance.now();
  const lines = await scan(who, pattern);
  process.stdout.write(`${JSON.stringify([performance.now() - start, lines])}\n`);
}
