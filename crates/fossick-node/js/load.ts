// Finds the addon's binary, and loads it.
//
// A bundler moves this code, and cannot take the binary along. So each name is computed, which a
// bundler leaves alone, and is looked up when the program runs.

import { existsSync } from "node:fs";
// Not `createRequire` by name, which would clash with the banner that many bundles are given.
import Module from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY = "fossick.node";
const PLATFORM = `${process.platform}-${process.arch}`;

/** The path of the package `name`, as the module at `from` would find it. */
function resolve(name: string, from: string): string | undefined {
  try {
    return Module.createRequire(from).resolve(name);
  } catch {
    return undefined;
  }
}

/** Where the module at `from` may have a binary: beside it, or in this platform's package. */
function binaries(from: string): string[] {
  const paths = [join(dirname(from), BINARY)];
  // Some package managers install the packages of both C libraries. Only the right one loads.
  const suffixes = process.platform === "linux" ? ["-gnu", "-musl"] : [""];
  for (const suffix of suffixes) {
    const path = resolve(`fossick-${PLATFORM}${suffix}`, from);
    if (path) paths.push(path);
  }
  return paths.filter((path) => existsSync(path));
}

export function loadAddon(): unknown {
  // A CommonJS bundle has no `import.meta`.
  const here = import.meta.url ? fileURLToPath(import.meta.url) : __filename;
  let paths = binaries(here);
  if (paths.length === 0) {
    // This is a bundle, and only the installed package knows where its binary is.
    const installed = resolve("fossick", here);
    if (installed) paths = binaries(installed);
  }
  const failures: string[] = [];
  for (const path of paths) {
    try {
      return Module.createRequire(here)(path);
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  if (failures.length > 0) {
    throw new Error(`fossick cannot load its binary: ${failures.join("; ")}`);
  }
  throw new Error(
    `fossick cannot find its binary for ${PLATFORM}. Install fossick on this system, with its ` +
      `optional dependencies, or put ${BINARY} in ${dirname(here)}`,
  );
}
