// The package finds its binary in each way that it is installed, and from inside a bundle.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { type BuildOptions, buildSync } from "esbuild";
import {
  assertStandsAlone,
  assertWorksIn,
  bunExecutable,
  nodeExecutable,
  runAlone,
} from "./runtimes.js";
import { project } from "./trees.js";

const installed = dirname(dirname(createRequire(import.meta.url).resolve("fossick")));
const binary = join(installed, "dist", "fossick.node");
const manifest = JSON.parse(fs.readFileSync(join(installed, "package.json"), "utf8"));

const PROGRAM = `
import { Engine } from "fossick";
new Engine(process.argv[2]).grep("metres").then(({ files }) => console.log(files[0].count));
`;

const BUNDLES: [name: string, options: BuildOptions][] = [
  ["app.mjs", { format: "esm" }],
  ["app.cjs", { format: "cjs" }],
  ["minified.cjs", { format: "cjs", minify: true }],
  [
    "banner.mjs",
    {
      format: "esm",
      banner: {
        js: 'import { createRequire } from "module"; const require = createRequire(import.meta.url);',
      },
    },
  ],
];

function run(script: string) {
  const { stdout, stderr } = spawnSync(process.execPath, [script, project()], { encoding: "utf8" });
  return { stdout, stderr };
}

function assertSearches(script: string) {
  assert.deepEqual(run(script), { stdout: "1\n", stderr: "" }, script);
}

/** Bundles the program in each way, with the package that `from` has, into `to`. */
function bundles(from: string, to: string): string[] {
  return BUNDLES.map(([name, options]) => {
    const outfile = join(to, name);
    const stdin = { contents: PROGRAM, resolveDir: from };
    const { warnings } = buildSync({ stdin, outfile, bundle: true, platform: "node", ...options });
    assert.deepEqual(warnings, []);
    return outfile;
  });
}

test("a bundle uses the binary of the installed tarball", () => {
  const to = fs.mkdtempSync(join(import.meta.dirname, "bundles-"));
  bundles(import.meta.dirname, to).forEach(assertSearches);
});

test("a bundle with no node_modules needs the binary beside it, and says so", () => {
  const to = project();
  const scripts = bundles(import.meta.dirname, to);
  for (const script of scripts) {
    assert.ok(run(script).stderr.includes(`or put fossick.node in ${to}`));
  }
  fs.writeFileSync(join(to, "fossick.node"), "for another system");
  for (const script of scripts) {
    assert.match(run(script).stderr, /Error: fossick cannot load its binary: /);
  }
  fs.copyFileSync(binary, join(to, "fossick.node"));
  scripts.forEach(assertSearches);
});

for (const runtime of ["bun", "deno"] as const) {
  test(`${runtime} runs the installed tarball`, () => assertWorksIn(runtime, import.meta.dirname));
}

test("bun build --compile embeds the binary of the installed tarball", () => {
  assertStandsAlone(bunExecutable(import.meta.dirname));
  assertStandsAlone(bunExecutable(import.meta.dirname, "--minify", "--bytecode"));
});

test("a Node single executable loads the binary from its assets, and leaves no copy", () => {
  const left = assertStandsAlone(nodeExecutable(import.meta.dirname, { "fossick.node": binary }));
  if (process.platform !== "win32") assert.deepEqual(left, []);
});

test("a Node single executable says that its asset is missing, or cannot be loaded", () => {
  assert.match(runAlone(nodeExecutable(import.meta.dirname, {})).stderr, /as the asset fossick/);
  const assets = { "fossick.node": join(project(), "README.md") };
  const { stderr, left } = runAlone(nodeExecutable(import.meta.dirname, assets));
  assert.match(stderr, /Error: fossick cannot load its binary: /);
  assert.deepEqual(left, []);
});

test("a release installs only this platform's package, which bundles and runtimes find", () => {
  const root = project({ "app.mjs": PROGRAM, "other.node": "for another system" });
  const bash = (...args: string[]) => execFileSync("bash", args, { cwd: root });
  const pack = join(process.env.FOSSICK_CHECKOUT ?? "", "crates/fossick-node/pack.sh");
  const libc = manifest.libc?.[0].replace("glibc", "gnu");
  const ours = [manifest.os, manifest.cpu, libc].filter(Boolean).join("-");
  const all = ["linux-x64-gnu", "linux-x64-musl", "linux-arm64-gnu", "win32-x64", ours];

  // The overrides stand in for a registry.
  const overrides: Record<string, string> = {};
  for (const platform of new Set(all)) {
    bash(pack, "platform", ".", platform, platform === ours ? binary : "other.node");
    const name = `fossick-${platform}`;
    overrides[name] = `file:${join(root, `${name}-${manifest.version}.tgz`)}`;
  }
  bash(pack, "main", ".");
  const dependencies = { fossick: `file:fossick-${manifest.version}.tgz` };
  fs.writeFileSync(join(root, "package.json"), JSON.stringify({ dependencies, overrides }));
  // As with pnpm, only fossick itself can then see its dependencies.
  bash("-c", "npm install --offline --loglevel error --install-strategy nested");

  const main = join(root, "node_modules", "fossick");
  assert.deepEqual(fs.readdirSync(join(main, "node_modules")), [`fossick-${ours}`]);
  assert.ok(!fs.existsSync(join(main, "dist", "fossick.node")));
  [join(root, "app.mjs"), ...bundles(root, join(root, "out"))].forEach(assertSearches);
  assertWorksIn("bun", root);
  assertWorksIn("deno", root);
  assertStandsAlone(bunExecutable(root));
  const asset = join(main, "node_modules", `fossick-${ours}`, "dist", "fossick.node");
  assertStandsAlone(nodeExecutable(root, { "fossick.node": asset }));
});
