// The engine and its typed calls.

/// <reference lib="esnext.disposable" preserve="true" />

import { FossickError } from "./errors.js";
import { type Call, prepare, run, type Stream, stream, unlessAborted } from "./job.js";
import { addon, asString, encode, type NativeEngine, native } from "./native.js";
import type {
  CallOptions,
  GlobOptions,
  GrepOptions,
  ReadOptions,
  Settings,
  Strings,
} from "./options.js";
import type {
  End,
  FileContent,
  FileCount,
  FileMatches,
  GlobEntry,
  GlobResult,
  GrepResult,
  Report,
  Status,
} from "./results.js";

/** How a collected glob ends. */
type GlobOutcome = [report: Report, total: number, remaining: FileCount[] | null];

/** Adds one of grep's items to `files`. A file with very many matches comes as several items. */
function addMatches(files: FileMatches[], item: FileMatches, isContinuation: boolean): void {
  const last = files.at(-1);
  if (last && isContinuation) {
    last.count += item.count;
    for (const line of item.lines) last.lines.push(line);
  } else {
    files.push(item);
  }
}

function patterns(given: Strings): string[] {
  return [given].flat().map((pattern) => asString("pattern", pattern));
}

/** The option `bytes`, which does not travel as JSON, and the others. */
function splitOffBytes(options: GrepOptions | ReadOptions): [Uint8Array | undefined, CallOptions] {
  if (typeof options !== "object" || options === null) return [undefined, options];
  const { bytes, ...rest } = options;
  if (bytes !== undefined && !(bytes instanceof Uint8Array)) {
    throw new FossickError("invalid_argument", "bytes: it must be a Uint8Array or a Buffer");
  }
  return [bytes, rest];
}

/** For the other modules of this package. */
export let nativeEngine: (engine: Engine) => NativeEngine;

/** Searches and reads one tree. Make it once and share it. */
export class Engine {
  readonly #engine: NativeEngine;

  static {
    nativeEngine = (engine) => engine.#engine;
  }

  constructor(root: string, settings: Settings = {}) {
    this.#engine = native(() => new addon.Engine(asString("root", root), encode(settings), false));
  }

  /**
   * Frees the threads, watches and descriptors, without waiting for them. From now on, every call of
   * the engine, of its `Tools` and of its streams fails with `closed`. Closing twice is harmless.
   */
  close(): void {
    native(() => this.#engine.close());
  }

  /** `close`, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }

  /** The root, with its links resolved. */
  get root(): string {
    return native(() => this.#engine.root());
  }

  /** How many workers search at once. */
  get threads(): number {
    return native(() => this.#engine.threads());
  }

  /** Searches file contents. A timeout keeps what was found; with nothing found, it rejects. */
  async grep(pattern: Strings, options: GrepOptions = {}): Promise<GrepResult> {
    const call = this.#grep(pattern, options, false);
    const files: FileMatches[] = [];
    const report = await run<FileMatches, Report>(call, (item, isContinuation) =>
      addMatches(files, item, isContinuation),
    );
    return unlessAborted(call, { files, report });
  }

  /** Matches as they are found. A large file comes as several items with the same path. */
  grepStream(pattern: Strings, options: GrepOptions = {}): Stream<FileMatches, Report> {
    return stream(this.#grep(pattern, options, true));
  }

  #grep(pattern: Strings, options: GrepOptions, isStream: boolean): Call {
    const [bytes, rest] = splitOffBytes(options);
    return prepare(rest, (json) => this.#engine.grep(patterns(pattern), bytes, json, isStream));
  }

  /** Lists files by name, sorted before they are cut. */
  async glob(pattern: Strings, options: GlobOptions = {}): Promise<GlobResult> {
    const call = prepare(options, (json) => this.#engine.glob(patterns(pattern), json, false));
    const files: GlobEntry[] = [];
    const add = (file: GlobEntry) => files.push(file);
    const [report, total, remaining] = await run<GlobEntry, GlobOutcome>(call, add);
    return unlessAborted(call, { files, total, remaining, report });
  }

  /** The files of `glob`, in the same order. Only with `sort: "path"` do they come as found. */
  globStream(pattern: Strings, options: GlobOptions = {}): Stream<GlobEntry, Report> {
    return stream(prepare(options, (json) => this.#engine.glob(patterns(pattern), json, true)));
  }

  /** Reads text, an image, a PDF, an office file or a notebook, or lists a directory. */
  async readFile(path: string, options: ReadOptions = {}): Promise<FileContent> {
    const call = this.#read(path, options, false);
    return unlessAborted(call, await run<never, FileContent>(call));
  }

  /** The text as it is read, in chunks of at most 4 KiB that add up to the final text. */
  readFileStream(path: string, options: ReadOptions = {}): Stream<string, FileContent> {
    return stream(this.#read(path, options, true));
  }

  #read(path: string, options: ReadOptions, isStream: boolean): Call {
    const [bytes, rest] = splitOffBytes(options);
    return prepare(rest, (json) =>
      this.#engine.readFile(asString("path", path), bytes, json, isStream),
    );
  }

  /** Whether the file at `path` is as it was when a read gave `stamp`. One that is gone is not. */
  async hasStamp(path: string, stamp: string, options: CallOptions = {}): Promise<boolean> {
    return run<never, boolean>(
      prepare(options, (json) => this.#engine.hasStamp(path, stamp, json)),
    );
  }

  /** Fills the cache now, and not as searches run. After a timeout, the filling goes on. */
  async warm(options: CallOptions = {}): Promise<End> {
    const call = prepare(options, (json) => this.#engine.warm(json));
    return unlessAborted(call, await run<never, End>(call));
  }

  /** Whether the cache and the watcher are really on, and if not, why. */
  status(): Status {
    return JSON.parse(native(() => this.#engine.status()));
  }

  /** How much memory the cache holds. */
  get cacheBytes(): number {
    return native(() => this.#engine.cacheBytes());
  }

  /** Empties the cache. Later searches fill it again. */
  clearCache(): void {
    native(() => this.#engine.clearCache());
  }

  /** Changes the `cacheLimit` setting. What no longer fits is dropped. */
  setCacheLimit(limit: number): void {
    native(() => this.#engine.setCacheLimit(encode(limit)));
  }

  /** How many files are under the root, to one significant digit; `null` for the home directory. */
  async roundedFileCount(): Promise<number | null> {
    return run<never, number | null>(prepare({}, () => this.#engine.roundedFileCount()));
  }
}
