// Runs one program in Bun and Deno, and builds it into executables.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { endless, project, SLOW } from "./trees.js";

const MODULES = join(import.meta.dirname, "../tests/runtimes/node_modules");
const EXE = process.platform === "win32" ? ".exe" : "";

// It closes no engine and never calls `exit`, so it ends only if nothing keeps it alive.
const PROGRAM = `
import process from "node:process";
import { Engine, Tools } from "fossick";

async function main(root, endless) {
  const engine = new Engine(root);
  console.log((await engine.grep("metres")).files[0].lines[0].text.trim());
  console.log((await engine.readFile("README.md")).text.trim());
  for await (const file of engine.globStream("*.md")) console.log(file.path);
  const call = { pattern: "metres", output_mode: "content" };
  console.log((await new Tools(engine).call("grep", call)).summary);
  console.log(await engine.grep("(").catch((error) => error.code));

  const controller = new AbortController();
  const options = { signal: controller.signal, sort: "path" };
  try {
    for await (const file of new Engine(endless).grepStream(${JSON.stringify(SLOW)}, options)) {
      console.log(file.path);
      setTimeout(() => controller.abort(), 10);
    }
  } catch (error) {
    console.log(error.name);
  }
}
main(...process.argv.slice(-2));
`;

const PRINTED = `return 4.2; // TODO: metres
1→# Tides
README.md
Found 1 line
invalid_pattern
a
AbortError
`;

/** Taken from its platform's package, since the scripts that would link it are not run. */
function runtime(name: "bun" | "deno"): string {
  const [scope, file] = name === "bun" ? ["@oven", "bin/bun"] : ["@deno", "deno"];
  // npm may install the builds for other C libraries too.
  const path = fs
    .readdirSync(join(MODULES, scope))
    .map((platform) => join(MODULES, scope, platform, file + EXE))
    .find((path) => spawnSync(path, ["--version"]).status === 0);
  assert.ok(path, `no ${name} runs here`);
  return path;
}

function emptyDirectory(): string {
  return fs.mkdtempSync(join(project(), "empty-"));
}

/** Writes the program where it imports the package that `from` has. */
function program(from: string): string {
  const path = join(fs.mkdtempSync(join(from, "program-")), "app.mjs");
  fs.writeFileSync(path, PROGRAM);
  return path;
}

function run(command: string, args: string[], cwd: string) {
  const temporary = emptyDirectory();
  const env = {
    ...process.env,
    TMPDIR: temporary,
    TEMP: temporary,
    DENO_DIR: emptyDirectory(),
    DENO_NO_UPDATE_CHECK: "1",
    DO_NOT_TRACK: "1",
  };
  const options = { cwd, env, encoding: "utf8", timeout: 100_000 } as const;
  const { status, stdout, stderr } = spawnSync(command, [...args, project(), endless()], options);
  return { status, stdout, stderr, left: fs.readdirSync(temporary) };
}

function assertWorked({ status, stdout, stderr }: ReturnType<typeof run>) {
  assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: PRINTED, stderr: "" });
}

export function assertWorksIn(name: "bun" | "deno", from: string) {
  const flags = name === "deno" ? ["--allow-ffi", "--allow-read"] : ["--no-install"];
  assertWorked(run(runtime(name), ["run", ...flags, program(from)], from));
}

/** Moves an executable to an empty directory, runs it there, and removes it, as it is large. */
export function runAlone(executable: string) {
  const directory = emptyDirectory();
  const moved = join(directory, `moved${EXE}`);
  fs.renameSync(executable, moved);
  const result = run(moved, [], directory);
  fs.rmSync(moved);
  return result;
}

/** Returns what the executable left in its temporary directory. */
export function assertStandsAlone(executable: string): string[] {
  const result = runAlone(executable);
  assertWorked(result);
  return result.left;
}

export function bunExecutable(from: string, ...flags: string[]): string {
  const cwd = emptyDirectory();
  execFileSync(runtime("bun"), ["build", "--compile", ...flags, program(from)], { cwd });
  return join(cwd, `app${EXE}`);
}

export function nodeExecutable(from: string, assets: Record<string, string>): string {
  const cwd = emptyDirectory();
  const exec = (command: string, ...args: string[]) =>
    execFileSync(command, args, { cwd, stdio: "pipe" });
  const main = join(cwd, "app.js");
  buildSync({ entryPoints: [program(from)], outfile: main, bundle: true, platform: "node" });
  const config = { main, output: "app.blob", assets, disableExperimentalSEAWarning: true };
  fs.writeFileSync(join(cwd, "sea.json"), JSON.stringify(config));
  exec(process.execPath, "--experimental-sea-config", "sea.json");

  const app = join(cwd, `app${EXE}`);
  fs.copyFileSync(process.execPath, app);
  fs.chmodSync(app, 0o755);
  const isMac = process.platform === "darwin";
  if (isMac) exec("codesign", "--remove-signature", app);
  exec(
    process.execPath,
    join(MODULES, "postject/dist/cli.js"),
    ...[app, "NODE_SEA_BLOB", "app.blob", "--macho-segment-name", "NODE_SEA"],
    ...["--sentinel-fuse", "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2"],
  );
  if (isMac) exec("codesign", "--sign", "-", app);
  return app;
}
