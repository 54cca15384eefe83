// The engine and its typed calls.

import { prepare, run, type Stream, stream, unlessAborted } from "./job.js";
import { addon, encode, type NativeEngine, native } from "./native.js";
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
  FileMatches,
  GlobEntry,
  GlobResult,
  GrepResult,
  Report,
} from "./results.js";

/** A file with very many lines crosses as several rows, of which only the first has a path. */
type Row = FileMatches | (Omit<FileMatches, "path"> & { path: null });

function join(files: FileMatches[], row: Row): void {
  const last = files.at(-1);
  if (row.path !== null) {
    files.push(row);
  } else if (last) {
    last.count += row.count;
    for (const line of row.lines) last.lines.push(line);
  }
}

/** For the other modules of this package. */
export let nativeEngine: (engine: Engine) => NativeEngine;

/** Searches and reads one tree. Make it once and share it. It needs no closing. */
export class Engine {
  readonly #engine: NativeEngine;

  static {
    nativeEngine = (engine) => engine.#engine;
  }

  constructor(root: string, settings: Settings = {}) {
    this.#engine = native(() => new addon.Engine(root, encode(settings)));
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
    const call = prepare(options, (json) => this.#engine.grep([pattern].flat(), json, false));
    const files: FileMatches[] = [];
    const report = await run<Row, Report>(call, (row) => join(files, row));
    return unlessAborted(call, { files, report });
  }

  /** Matches as they are found. A large file comes as several items with the same path. */
  grepStream(pattern: Strings, options: GrepOptions = {}): Stream<FileMatches, Report> {
    return stream(prepare(options, (json) => this.#engine.grep([pattern].flat(), json, true)));
  }

  /** Lists files by name, sorted before they are cut. */
  async glob(pattern: Strings, options: GlobOptions = {}): Promise<GlobResult> {
    const call = prepare(options, (json) => this.#engine.glob([pattern].flat(), json, false));
    const files: GlobEntry[] = [];
    const rest = await run<GlobEntry, Omit<GlobResult, "files">>(call, (file) => files.push(file));
    return unlessAborted(call, { files, ...rest });
  }

  /** Files as they are found: by path, whatever `sort` says. */
  globStream(pattern: Strings, options: GlobOptions = {}): Stream<GlobEntry, Report> {
    return stream(prepare(options, (json) => this.#engine.glob([pattern].flat(), json, true)));
  }

  /** Reads text, an image, a PDF, an office file or a notebook. */
  async readFile(path: string, options: ReadOptions = {}): Promise<FileContent> {
    const call = prepare(options, (json) => this.#engine.readFile(path, json, false));
    return unlessAborted(call, await run<never, FileContent>(call));
  }

  /** The text as it is read, in chunks of at most 4 KiB that add up to the final text. */
  readFileStream(path: string, options: ReadOptions = {}): Stream<string, FileContent> {
    return stream(prepare(options, (json) => this.#engine.readFile(path, json, true)));
  }

  /** Fills the cache now, instead of from use. After a timeout, the filling goes on. */
  async warm(options: CallOptions = {}): Promise<End> {
    const call = prepare(options, (json) => this.#engine.warm(json));
    return unlessAborted(call, await run<never, End>(call));
  }

  /** How much memory the cache holds. */
  get cacheBytes(): number {
    return native(() => this.#engine.cacheBytes());
  }

  /** Empties the cache. It fills again from use. */
  clearCache(): void {
    native(() => this.#engine.clearCache());
  }

  /** Changes the `cacheLimit` setting. A cache over the limit is emptied. */
  setCacheLimit(limit: number): void {
    native(() => this.#engine.setCacheLimit(encode(limit)));
  }

  /** The files under the root, to one significant digit; `null` for the home directory. */
  async roundedFileCount(): Promise<number | null> {
    return run<never, number | null>(prepare({}, () => this.#engine.roundedFileCount()));
  }
}
