// The addon, whose options and results are JSON text.

import { createRequire } from "node:module";
import { type ErrorCode, FossickError } from "./errors.js";

export interface Job {
  request(reader: (event: string) => void): void;
  cancel(): void;
  close(): void;
}

export interface NativeEngine {
  root(): string;
  threads(): number;
  grep(patterns: string[], options: string, streams: boolean): Job;
  glob(patterns: string[], options: string, streams: boolean): Job;
  readFile(path: string, options: string, streams: boolean): Job;
  warm(options: string): Job;
  roundedFileCount(): Job;
  cacheBytes(): number;
  clearCache(): void;
  setCacheLimit(limit: string): void;
}

export interface NativeCatalog {
  setServer(server: string, tools: string): void;
  setUnavailable(server: string, reason: string): void;
  search(query: string, limit: string): string;
}

export interface NativeTools {
  definitions(format: string): string;
  call(name: string, given: string, options: string, reports: boolean): Job;
  finishedUse(text: string, images: [mediaType: string, data: string][]): string;
  failedUse(message: string): string;
}

interface Addon {
  Engine: new (root: string, settings: string) => NativeEngine;
  Catalog: new () => NativeCatalog;
  Tools: new (
    engine: NativeEngine,
    catalog: NativeCatalog | undefined,
    settings: string,
  ) => NativeTools;
}

export const addon: Addon = createRequire(import.meta.url)("./fossick.node");

/** Calls into the addon, and makes what it throws a `FossickError`. */
export function native<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { code = "", message } = error as { code?: string; message: string };
    // Any other code is Node-API's, for an argument of the wrong type.
    const isOurs = /^[a-z_]+$/.test(code);
    throw new FossickError(isOurs ? (code as ErrorCode) : "invalid_argument", message);
  }
}

/** `JSON.stringify`, but for the values that it would quietly drop or turn to `null`. */
export function encode(options: unknown): string {
  return JSON.stringify(options, (name, value: unknown) => {
    const isOdd = typeof value === "function" || typeof value === "symbol";
    if (isOdd || (typeof value === "number" && !Number.isFinite(value))) {
      throw new TypeError(
        `${name || "argument"}: cannot be ${isOdd ? `a ${typeof value}` : value}`,
      );
    }
    return value;
  });
}
