// The options of the engine and its calls. Their defaults are the Rust library's.

/** One string, or several. */
export type Strings = string | readonly string[];

/** The settings that an engine has wherever it runs. No model's call can override its policy. */
export interface CommonSettings {
  /** Further directories that may be read. Results there have absolute paths. */
  allow?: Strings;
  /** Gitignore-style globs for what is never read, listed, matched or suggested. */
  deny?: Strings;
  /** Globs for what searches skip. It can still be read when a call names it. */
  exclude?: Strings;
  /**
   * What becomes of the paths that `.cursorignore` and its like hide from models. With `skip`, the
   * default, the tools pass over those that a call does not name. `deny` forbids them to all.
   */
  agentIgnore?: "skip" | "deny" | "off";
  /** Whether paths outside the roots are refused. Default: true. */
  confined?: boolean;
  /** For each call. Default: 20 s, or 60 s under WSL. */
  timeoutMs?: number;
  /** Default: one for each core, up to 12. */
  threads?: number;
  /** Use the cache on macOS and any local file system, believing a stat as `git status` does. */
  trustStamps?: boolean;
  /** A directory to keep the index in between runs. Without one, nothing is ever written. */
  indexDir?: string | undefined;
}

/** An engine's settings. */
export interface Settings extends CommonSettings {
  /** The most bytes that the cache may hold; 0 turns it off. Default: 256 MB. */
  cacheLimit?: number;
  /** On Linux, learn of changes from inotify instead of checking each file. */
  watch?: boolean;
  /** With false, calls add nothing to the cache, and only use a stored index. Default: true. */
  updateCache?: boolean;
}

/** The settings of a `Remote`. Its paths are those of the far end. */
export interface RemoteSettings extends CommonSettings {
  /** The binary there. Default: `fossick`, from its `PATH`. */
  binary?: string;
}

/** What every call takes. */
export interface CallOptions {
  /** Replaces the engine's timeout. */
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

/** Where grep looks, how it matches, and what it reports. */
export interface GrepOptions extends CallOptions {
  /** Files and directories. Default: the root. */
  paths?: Strings;
  /** The content of a file in memory, to search in place of any on disk. `paths` is then its name. */
  bytes?: Uint8Array;
  /** Narrows the search. One that starts with `!` excludes. */
  globs?: Strings;
  /** More `globs`, which match in any case. */
  globsAnyCase?: Strings;
  /** Narrows the search to ripgrep's file types, such as `js`, or to extensions. */
  types?: Strings;
  typesNot?: Strings;
  /** How many levels below each path to go: 1 is a directory's own files. */
  maxDepth?: number;
  /** Whether to search hidden files. Default: true. */
  hidden?: boolean;
  /** Default: `skip`, unless `paths` names the file. */
  binary?: "skip" | "first_match" | "text";
  /** Which files to give. `all` opens none. Default: `matching`. */
  files?: "matching" | "not_matching" | "all";
  /** Default: `lines`. */
  output?: "lines" | "count" | "files";
  /** If `paths` is one file, gives its lines whatever `output` says. */
  linesOfOneFile?: boolean;
  /** Default: `sensitive`. */
  case?: "sensitive" | "insensitive" | "smart";
  literal?: boolean;
  word?: boolean;
  wholeLine?: boolean;
  invert?: boolean;
  multiline?: boolean;
  /** Makes `.` match a line end too. It needs `multiline`. */
  dotAll?: boolean;
  onlyMatching?: boolean;
  /** Leaves a file after this many matching lines. */
  maxCount?: number;
  before?: number;
  after?: number;
  /** Cuts a longer line to a window around its first match. */
  maxLineChars?: number;
  /** Whether to fill in each line's `matches`. Default: true. */
  matchRanges?: boolean;
  /** Whether to fill in each line's `within`. */
  definitions?: boolean;
  /** Leaves a file once at least this much of it has been searched. */
  maxFileBytes?: number;
  /** A WHATWG label such as `gbk`, for files with no BOM. */
  encoding?: string;
  noIgnore?: boolean;
  /** Skips well-known secret files, such as `.env`, unless `paths` names them. */
  skipSecrets?: boolean;
  /** Skips what `.cursorignore` and its like hide, unless `paths` names it. */
  skipAgentIgnored?: boolean;
  /** Skips the repository's linked git worktrees, unless `paths` names them. */
  skipWorktrees?: boolean;
  /**
   * Which documents to search as text. `selected` is every notebook, and each PDF or office
   * file that a path names or a glob selects by extension. Default: `none`.
   */
  documents?: "none" | "selected" | "all";
  /** Default: `path`. */
  sort?: "path" | "modified";
  /** Which time the sort `modified` goes by. */
  sortTime?: "modified" | "accessed" | "created";
  /** Gives the last path, or the oldest file, first. */
  reverse?: boolean;
  /** How many entries to skip. An entry is a line, context included, or else a file. */
  offset?: number;
  limit?: number;
  /** Ends the page after this many matching lines in all, and the context that follows the last. */
  maxMatches?: number;
}

/** Where glob looks, and the order of its files. */
export interface GlobOptions extends CallOptions {
  /** The directory that the patterns are relative to. Default: the root. */
  path?: string;
  ignoreCase?: boolean;
  /** Whether to fill in the report's `directories`, and the result's `remaining`. */
  directories?: boolean;
  /** Fails as `too_large` if the directories to be walked hold more entries than this. */
  maxEntries?: number;
  /** Default: `modified`, newest first. */
  sort?: "modified" | "path";
  /** Default: `last`. */
  ignored?: "last" | "mixed" | "skip";
  /** Default: true. */
  hidden?: boolean;
  /** Skips what `.cursorignore` and its like hide, unless `path` names it. */
  skipAgentIgnored?: boolean;
  /** Skips the repository's linked git worktrees, unless they are named. */
  skipWorktrees?: boolean;
  offset?: number;
  limit?: number;
}

/** The most that one answer holds. A larger one ends early, and says how to get the rest. */
export interface Budget {
  /** Tokens of text, by an estimate that errs high. Default: 25,000. */
  tokens?: number;
  /** Characters of text. Default: 39,000. */
  chars?: number;
  /** Bytes of text, as JSON. Default: 47,000, or no limit if `chars` is above its default. */
  textBytes?: number;
  /** Bytes of text and images together, as JSON. Default: 500,000. */
  bytes?: number;
  /** Default: 20. */
  images?: number;
  /** Whether the model can see images. If not, PDFs come as text. Default: true. */
  vision?: boolean;
}

/** Which part of a file to read. */
export interface ReadOptions extends CallOptions {
  /** The content of a file in memory, to read in place of any on disk. The path is then its name. */
  bytes?: Uint8Array;
  /** The first line, from 1. A negative one counts from the end. */
  offset?: number;
  /** How many lines. The default is 1,000. For many more, raise `budget` too. */
  limit?: number;
  /** The first character of the first line, from 1. */
  column?: number;
  /** Gives the file's definitions, or a document's headings or sections, in place of its lines. */
  outline?: boolean;
  /**
   * Reads only this definition: a name, `Type.name`, or a line in it. Commas separate several.
   * With a directory, finds it in any file below.
   */
  symbol?: string | number;
  /** How many levels of a directory to list. The default is 1. */
  depth?: number;
  /** Ends a read that the budget cuts with a short outline of the rest, as the tool does. */
  outlineRest?: boolean;
  /** Replaces the long base64 data of a data URI with a short mark, as the tool does. */
  foldBase64?: boolean;
  /** PDF pages, slides or sheets, such as `3`, `10-` or `1,4-6`. */
  pages?: string;
  /** PDF pages are images unless lines are asked for. `raw` gives a notebook's JSON. */
  format?: "image" | "text" | "raw";
  /** The part of an image to give, in its pixels. */
  region?: readonly [x: number, y: number, width: number, height: number];
  /** Whether to fill in the result's `lines`. */
  lines?: boolean;
  /** A directory's listing only counts what `.cursorignore` and its like hide. */
  skipAgentIgnored?: boolean;
  budget?: Budget;
  encoding?: string;
}
