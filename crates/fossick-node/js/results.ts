// What the engine's calls return. All of it is plain data.

/** How a call ended. After a timeout, the entries are in order but there may be gaps. */
export type End = "complete" | "limit" | "timeout" | "cancelled";

/** A function, a type, a module, a variable, a test block or a section. */
export interface Definition {
  /** The bare name, or the title. */
  name: string;
  /** Such as `function`, `method`, `class` or `section`. */
  kind: string;
  /** The line that holds the name. */
  line: number;
  /** The first line, with the comments, attributes and decorators above. */
  start: number;
  /** The last line. */
  end: number;
  /** The name after those of its parents, as in `Conn.serve`. */
  qualified: string;
  /** The text before the body, on one line. */
  signature: string;
}

/** A definition, or a heading, page, slide, sheet or cell of a document. */
export interface OutlineEntry extends Definition {
  /** The file that has it, if a directory was read. */
  path?: string;
  /** How many entries hold this one. */
  depth: number;
}

/** A matching line, a line of context, or with `onlyMatching`, one match. */
export interface Line {
  number: number;
  /** Without its line end, and with U+FFFD for bytes that are not UTF-8. */
  text: string;
  isMatch: boolean;
  /** Each match, as indexes of `text`. */
  matches: [start: number, end: number][];
  /** Where `text` starts in the file; or in its UTF-8 form, if it had to be decoded. */
  byteOffset: number;
  /** How many characters `maxLineChars` cut from the start. */
  cutBefore: number;
  cutAfter: number;
  /** In a document, the page, slide or sheet that it is on. */
  page?: number;
  /** With the option `definitions`, the innermost one that holds it. */
  within?: Definition;
}

/** The matches in one file. */
export interface FileMatches {
  /** Relative to the root, or absolute in a further root. */
  path: string;
  /** How many lines match. It is 1 if only paths were asked for. */
  count: number;
  lines: Line[];
}

/** One listed file. */
export interface GlobEntry {
  /** Relative to the root, or absolute in a further root. */
  path: string;
  ignored: boolean;
  /** As `mtimeMs`. It is set only when sorting by time. */
  modifiedMs: number | null;
  /** In bytes. It is set only when sorting by time. */
  size: number | null;
}

/** How a search ended, and what it left out. */
export interface Report {
  end: End;
  nextOffset: number | null;
  /** How many files grep searched. */
  searched: number;
  /** How many of those are not UTF-8. Counted only if the pattern has non-ASCII text. */
  notUtf8: number;
  /** How many entries were skipped for each reason, such as `ignored` or `binary`. */
  skipped: Record<string, number>;
  /** The first few paths for each reason. Denied paths are never named. */
  skippedExamples: Record<string, string[]>;
  /** How many of the searched files are documents with parts that have no text, such as scans. */
  partialDocuments: number;
  /** With `definitions`, how many files have none for want of time or memory. */
  unlabelled: number;
  /** The first 20 documents that match outside their lines, as in their metadata. */
  unshownMatches: string[];
  /** The first few ignored directories that were not entered, nearest the root first. */
  ignoredDirectories: string[];
  /** With glob's option `directories`, the first of those that match, nearest the root first. */
  directories: string[];
}

/** Each file that matched, once, in order. */
export interface GrepResult {
  files: FileMatches[];
  report: Report;
}

/** A number of files in a directory, or below it. */
export interface FileCount {
  /** Relative to the root, which is the empty string. */
  directory: string;
  /** Without those that are counted for a directory inside it. */
  files: number;
}

/** One page of files, and how many there are on all pages. */
export interface GlobResult {
  files: GlobEntry[];
  total: number;
  /** With the option `directories`, where the files after the page are, the fullest first. */
  remaining: FileCount[] | null;
  report: Report;
}

/** An image that models accept. */
export interface Image {
  mediaType: string;
  /** In base64. */
  data: string;
}

/** A page, slide, sheet or cell. Its first line is its heading. */
export interface Section {
  kind: "page" | "slide" | "sheet" | "cell";
  number: number;
  /** A sheet's name. */
  name: string | null;
}

/** A line of a file, or of a document's text form. */
export interface FileLine {
  /** The file that has it, if a directory was read. */
  path?: string;
  /** Its number in the whole file, unless the pages before it were not read. */
  number: number | null;
  /** With no number, escapes or line end. */
  text: string;
  /** It is empty for a last line that has none, and for a line that is cut. */
  lineEnd: "\n" | "\r\n" | "";
  section: Section | null;
}

/** One entry of a directory. */
export interface DirectoryEntry {
  /** Its path from the directory, such as `a.ts`, or `main/java` from further down. */
  name: string;
  /** A link is not followed, and so is never a directory. */
  isDir: boolean;
  isLink: boolean;
  ignored: boolean;
  /** A regular file's size, in bytes. */
  size: number | null;
  /** As `mtimeMs`. */
  modifiedMs: number | null;
  /** How many files that are not ignored a directory holds, at any depth, if they were counted. */
  files: number | null;
}

/** The file that was read, in the state that it was in. */
export interface FileInfo {
  /** As grep would show it, however the call spelled it. */
  path: string;
  size: number;
  /** As `mtimeMs`. Bytes in memory have none. */
  modifiedMs: number | null;
  /** An opaque string that differs after any edit. Give it to `hasStamp`. */
  stamp: string;
  /** For plain text, the WHATWG name of its encoding, such as `UTF-16LE`. */
  encoding: string | null;
  /** For plain text, whether it starts with a BOM. */
  bom: boolean | null;
  /** For plain text, how the lines of this answer end. */
  lineEnding: "lf" | "crlf" | "mixed" | "none" | null;
  /** For plain text, if the answer has its last line: whether that has a line end. */
  endsWithNewline: boolean | null;
  /** Whether U+FFFD stands for invalid bytes in these lines. Writing them back would lose those. */
  lossy: boolean;
}

/** What was read. */
export interface FileContent {
  kind: "text" | "binary" | "image" | "pdf" | "docx" | "pptx" | "xlsx" | "notebook" | "directory";
  /** A directory has none. */
  file: FileInfo | null;
  /** The numbers of the first and the last line that are shown. */
  firstLine: number | null;
  lastLine: number | null;
  /** `N→line` for each line, then any notes, in square brackets. */
  text: string;
  /** The same lines, plain. It is empty unless the option `lines` is set. */
  lines: FileLine[];
  /** With `outline`, the entries that `text` shows. With `symbol`, those whose lines it shows. */
  outline: OutlineEntry[] | null;
  /** For a directory, the entries that `text` shows. */
  entries: DirectoryEntry[] | null;
  images: Image[];
  end: End;
  nextOffset: number | null;
  nextColumn: number | null;
  /** The `pages` for the next read, if not all that were asked for fit in the answer. */
  nextPages: string | null;
  totalLines: number | null;
  totalPages: number | null;
}

/** Whether a feature is really in use. */
export interface FeatureStatus {
  isOn: boolean;
  /** Why it is off, or covers only part of the tree. It is for a person, and may change. */
  reason: string | null;
}

/** An engine's state at one moment. */
export interface Status {
  /** Whether searches of the root can use the cache. */
  cache: FeatureStatus;
  /** Whether they learn of changes from inotify. */
  watch: FeatureStatus;
  /** Whether the index is kept between runs. */
  storedIndex: FeatureStatus;
  /** How much memory the cache holds. */
  cacheBytes: number;
  /** The most that it may hold. */
  cacheLimit: number;
  /** How many files are in the cache's index. */
  indexedFiles: number;
  /** Whether more files are being indexed in the background. */
  isIndexing: boolean;
  /** How many directories are watched. */
  watchedDirs: number;
  /** How many workers search at once. */
  threads: number;
  /** How many workers have been replaced because a read or a regex has not returned. */
  stuckThreads: number;
}
