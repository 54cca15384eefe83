// The addon, whose options and results are JSON text.

import { type ErrorCode, FossickError } from "./errors.js";
import { loadAddon } from "./load.js";

export interface Job {
  request(callback: (event: string) => void): void;
  cancel(): void;
  close(): void;
}

type Bytes = Uint8Array | undefined;

export interface NativeEngine {
  close(): void;
  root(): string;
  threads(): number;
  grep(patterns: string[], bytes: Bytes, options: string, isStream: boolean): Job;
  glob(patterns: string[], options: string, isStream: boolean): Job;
  readFile(path: string, bytes: Bytes, options: string, isStream: boolean): Job;
  hasStamp(path: string, stamp: string, options: string): Job;
  warm(options: string): Job;
  roundedFileCount(): Job;
  status(): string;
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
  toolCalls(format: string, reply: string): string;
  messages(format: string, results: string, areOurs: boolean): string;
  call(name: string, args: string, options: string, wantsProgress: boolean): Job;
  ask(question: string, options: string): Job;
  remoteRequest(questions: string, options: string): string;
  remoteAnswers(questions: string, output: string): string;
  remoteFailed(questions: string, code: string, detail: string): string;
  handlerReturned(text: string, images: [string, string][], isError: boolean, options: string): Job;
  handlerFailed(message: string): string;
}

interface Addon {
  Engine: new (root: string, settings: string, isRemote: boolean) => NativeEngine;
  Catalog: new () => NativeCatalog;
  Tools: new (
    engine: NativeEngine,
    catalog: NativeCatalog | undefined,
    settings: string,
  ) => NativeTools;
}

export const addon = loadAddon() as Addon;

/** Calls into the addon, and makes what it throws a `FossickError`. */
export function native<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    const { code = "", message } = error as { code?: string; message: string };
    // Our codes are in lower case. Node-API's own mean that an argument has the wrong type.
    const isOurs = /^[a-z_]+$/.test(code);
    throw new FossickError(isOurs ? (code as ErrorCode) : "invalid_argument", message);
  }
}

/** `value`, if it is a string. Node-API's own refusal would not name the argument. */
export function asString(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  let given = `of the type ${typeof value}`;
  if (value === null) given = "null";
  if (value instanceof RegExp) given = "a RegExp";
  throw new FossickError("invalid_argument", `${name}: it must be a string, but is ${given}`);
}

/** `JSON.stringify`, except that it refuses what that would silently drop or turn to `null`. */
export function encode(options: unknown): string {
  return JSON.stringify(options, (key, value: unknown) => {
    const name = key || "argument";
    if (typeof value === "function" || typeof value === "symbol") {
      throw new TypeError(`${name}: cannot be a ${typeof value}`);
    }
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new TypeError(`${name}: cannot be ${value}`);
    }
    return value;
  });
}

/** Replaces lone surrogates, as in a description cut inside an emoji. Rust would refuse them. */
export function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
