// Finds the addon's binary, and loads it.
//
// Most bundlers move this code, and cannot take the binary along. So each name is computed, which a
// bundler leaves alone, and is looked up when the program runs. A one-file build has it inside.

import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
// Not `createRequire` by name, which would clash with the banner that many bundles are given.
import Module from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { embedded } from "#embedded";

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

/** The binary among the assets, if this is a Node single executable that has it. */
function asset(): Uint8Array | undefined {
  try {
    // Not an import, since Bun and Deno may lack this module.
    return new Uint8Array(process.getBuiltinModule("node:sea").getRawAsset(BINARY) as ArrayBuffer);
  } catch {
    return undefined;
  }
}

/** The system loads only files. This one is in a new directory that no other user can enter. */
function loadBytes(bytes: Uint8Array): unknown {
  const directory = mkdtempSync(join(tmpdir(), "fossick-"));
  try {
    const path = join(directory, BINARY);
    writeFileSync(path, bytes, { flag: "wx", mode: 0o700 });
    const addon = { exports: {} };
    process.dlopen(addon, path);
    return addon.exports;
  } finally {
    try {
      rmSync(directory, { recursive: true });
    } catch {
      // Windows cannot remove a library that is loaded.
    }
  }
}

export function loadAddon(): unknown {
  const failures: string[] = [];
  const addon = embedded((error) => {
    // Any other error means that the package is not installed.
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_DLOPEN_FAILED") failures.push(message);
  });
  if (addon) return addon;

  const bytes = asset();
  if (bytes) {
    try {
      return loadBytes(bytes);
    } catch (error) {
      throw new Error(`fossick cannot load its binary: ${(error as Error).message}`);
    }
  }

  // A CommonJS bundle has no `import.meta`.
  const here = import.meta.url ? fileURLToPath(import.meta.url) : __filename;
  let paths = binaries(here);
  if (paths.length === 0) {
    // This is a bundle, and only the installed package knows where its binary is.
    const installed = resolve("fossick", here);
    if (installed) paths = binaries(installed);
  }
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
      `optional dependencies, or put ${BINARY} in ${dirname(here)}. A Node single executable ` +
      `can have it as the asset ${BINARY}`,
  );
}
