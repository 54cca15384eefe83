// The trees that the tests search, and a way to run a script in one.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const FILES = {
  "src/main.js": "import tides\n\n// TODO: read the port\nprint(tides.high())\n",
  "src/tides.js": "function high() {\n  return 4.2; // TODO: metres\n",
  "README.md": "# Tides\n",
  "build/out.js": "// TODO: generated\n",
  "key.pem": "TODO: secret\n",
  ".gitignore": "build/\n",
};

/** A PNG of one pixel. */
export const DOT =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "fossick-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

/** A small project, with each file a second older than the one before. */
export function project(more: Record<string, string | Uint8Array> = {}): string {
  const root = fs.mkdtempSync(join(scratch, "tree-"));
  Object.entries({ ...FILES, ...more }).forEach(([name, content], age) => {
    fs.mkdirSync(dirname(join(root, name)), { recursive: true });
    fs.writeFileSync(join(root, name), content);
    fs.utimesSync(join(root, name), 0, 10_000 - age);
  });
  return root;
}

/** Unicode word boundaries leave the regex only its slowest engine. */
export const SLOW = String.raw`\b\w{3}\b\s\b\w{30}\b`;

/** A tree where `SLOW` matches at once, in `a`, and then searches 10 GB for nothing. */
export function endless(): string {
  const root = project({
    a: `one ${"x".repeat(30)}\n`,
    b: `${"éé ü ".repeat(150)}\n`.repeat(4000),
  });
  for (let number = 0; number < 2000; number++) {
    // NTFS allows a file 1,023 further names, so each thousand starts with a copy.
    const first = number - (number % 1000);
    if (number === first) fs.copyFileSync(join(root, "b"), join(root, `b${number}`));
    else fs.linkSync(join(root, `b${first}`), join(root, `b${number}`));
  }
  return root;
}

/** Runs a module that must exit by itself and cleanly, and returns what it prints. */
export function runScript(cwd: string, source: string): string {
  // Beside the tests, from where the package can be imported.
  const script = join(fs.mkdtempSync(join(import.meta.dirname, "script-")), "main.js");
  fs.writeFileSync(script, source);
  const options = { cwd, encoding: "utf8", timeout: 100_000 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--expose-gc", script], options);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  return stdout.trim();
}
