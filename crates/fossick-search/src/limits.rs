//! Every limit on input, with its reason. `docs/promises.md` lists them for users.

use std::time::Duration;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// The longest pattern. A pattern is parsed and copied several times before the limit on its
/// compiled size is checked.
pub(crate) const PATTERN_BYTES: usize = 32 * KIB;
/// The longest pattern that is rewritten to match across hyphens and line ends in documents; a
/// longer one is matched exactly. The rewritten form is about a hundred times as large, and
/// compiling it cannot be interrupted.
pub(crate) const PROSE_PATTERN_BYTES: usize = KIB;
/// The largest compiled regex. This holds `\w{300}`, and is reached within a fraction of a second.
pub(crate) const COMPILED_REGEX_BYTES: usize = 24 * MIB;
/// The most Unicode classes, such as `\w` and `\p{…}`, in a pattern. More could not fit in
/// [`COMPILED_REGEX_BYTES`], and are refused before the seconds that it would take to find out.
pub(crate) const UNICODE_CLASSES: usize = 600;
/// A pattern with more characters than this, once its repeats are written out, is heavy: the time
/// to compile it, and at worst to search each byte, grows with that number.
pub(crate) const LIGHT_PATTERN_CHARS: usize = 100;
/// How many heavy patterns (see [`LIGHT_PATTERN_CHARS`]) are compiled at once. Each can take 100
/// MB.
pub(crate) const HEAVY_COMPILES: usize = 2;
/// How many searches for heavy patterns may run at once beyond one for each worker: room for a few
/// that were abandoned.
pub(crate) const SPARE_HEAVY_SEARCHES: usize = 2;
/// The size of each worker's cache for the regex engine's lazy DFA. Unicode classes need about 2
/// MiB.
pub(crate) const DFA_CACHE_BYTES: usize = 8 * MIB;

/// The longest glob: as long as the longest path that most systems take.
pub(crate) const GLOB_BYTES: usize = 4 * KIB;
/// The most globs in one call, once their braces are expanded. Each is tried on each name.
pub(crate) const GLOB_ALTERNATIVES: usize = 4096;
/// The most text in one call's globs together, once their braces are expanded.
pub(crate) const EXPANDED_GLOB_BYTES: usize = MIB;
/// The most wildcards in a call's globs that need a regex: each `?`, each class, and each `*` that
/// follows another wildcard in a name. A regex takes 0.2 ms to compile, and has a cache on each
/// thread.
pub(crate) const REGEX_WILDCARDS: usize = 1024;
/// The cache of a glob whose DFA can have very many states, on each thread. Real names need few.
pub(crate) const GLOB_DFA_BYTES: usize = 64 * KIB;
/// The most text that globset compiles for one call. One byte of it can take hundreds in an
/// automaton.
pub(crate) const COMPILED_GLOB_BYTES: usize = 64 * KIB;
/// The most file types in one call: several times as many as ripgrep has. Each adds to one regex.
pub const FILE_TYPES_PER_CALL: usize = 1000;
/// The longest name of a file type, or extension: as long as a file's name can be.
pub(crate) const FILE_TYPE_BYTES: usize = 255;
/// The most paths in one call. Each is resolved before the first result.
pub(crate) const PATHS: usize = 50_000;

/// The longest line, or the largest file in a multiline search: several times the largest minified
/// bundles.
pub(crate) const TEXT_BYTES: usize = 64 * MIB;
/// Text past this size needs one of the engine's few large buffers.
pub(crate) const SMALL_BUFFER_BYTES: usize = 2 * MIB;
/// The largest buffer that a call keeps for a worker that has left it.
pub(crate) const KEPT_BUFFER_BYTES: usize = 256 * KIB;
/// How many buffers larger than [`SMALL_BUFFER_BYTES`] an engine has at once. With the results
/// copied out of them, this many fit well within 512 MB.
pub(crate) const LARGE_BUFFERS: usize = 2;
/// The most lines of context on each side of a match. For more, read the file.
pub(crate) const CONTEXT_LINES: usize = 10_000;
/// The most matches whose ranges are recorded for one line. A long line's ranges could take more
/// memory than its text.
pub(crate) const MATCHES_PER_LINE: usize = 500_000;

/// The most memory that an engine's reads may hold together. The rest of 512 MB is for their
/// answers, and for what the allocator keeps of freed memory.
pub(crate) const READ_MEMORY_BYTES: usize = 320 * MIB;
/// A read of up to this size need not wait behind larger ones.
pub(crate) const SMALL_READ_BYTES: usize = 16 * MIB;
/// The most time for an extra (naming the definitions around one file's matches, or the outline at
/// the end of a read), with the wait for a thread and for memory. Alone, the largest takes a tenth
/// of this.
pub(crate) const EXTRA_TIME: Duration = Duration::from_secs(3);
/// The least and the most threads that decode images and documents. More would bloat the host,
/// since the allocator keeps freed memory for each thread.
pub(crate) const COMPUTE_THREADS: std::ops::RangeInclusive<usize> = 2..=4;
/// The most text of documents that the cache holds for grep: some 30,000 pages.
pub(crate) const DOCUMENT_CACHE_BYTES: usize = 96 * MIB;
/// The most memory for outlines that the cache holds for grep: a few thousand source files.
pub(crate) const OUTLINE_CACHE_BYTES: usize = 16 * MIB;

/// The largest ignore file. Real ones are a few KiB, and generated ones stay under this.
pub(crate) const IGNORE_FILE_BYTES: usize = 2 * MIB;
/// The most ignore rules that may bear on one directory. Each is tried on each name. A long rule,
/// or one that needs a regex, counts as several.
pub(crate) const IGNORE_RULES: usize = 50_000;
/// The most ignore files that may bear on one directory.
pub(crate) const IGNORE_FILES: usize = 256;
/// The most memory for each kind of thing that the cache holds of ignore files and git's
/// configuration: room for the files of several projects.
pub(crate) const IGNORE_CACHE_BYTES: usize = 2 * MIB;

/// The most git configuration files that are read for one repository, with all that they include.
pub(crate) const GIT_CONFIG_FILES: usize = 100;
/// How deeply includes in git's configuration may nest: as deep as git follows them.
pub(crate) const GIT_INCLUDE_DEPTH: usize = 10;
/// The largest git index file, and the most memory for the paths in it: about a million files.
pub(crate) const GIT_INDEX_BYTES: usize = 128 * MIB;
/// The most memory for the paths of git indexes that the cache holds: nearly a million files.
pub(crate) const KEPT_GIT_INDEX_BYTES: usize = 48 * MIB;

/// The most linked worktrees of one repository that are looked at. Few people keep more than
/// dozens.
pub(crate) const WORKTREES: usize = 1000;

/// How long after a change a file's stamp cannot be trusted, since a second change could leave it
/// the same. The time covers clocks that tick once a second, and a write that is still copying its
/// data.
pub(crate) const RACY_WINDOW: Duration = Duration::from_secs(2);

/// The deepest nesting of directories that is walked. Each open one holds its path, so memory grows
/// as the square.
pub(crate) const DEPTH: usize = 3000;
/// The longest path on any system.
pub(crate) const PATH_BYTES: usize = 32 * KIB;
/// The most memory for one directory's names, which must be sorted: about four million.
pub(crate) const LISTING_BYTES: usize = 128 * MIB;
/// The most files that are held in memory to be sorted by time.
pub(crate) const SORTED_FILES: usize = 2_000_000;
/// The most files that are walked only to count them, or to find a missing one: a few tenths of a
/// second.
pub(crate) const SURVEYED_FILES: usize = 200_000;
/// The most names that are walked only to find the repositories below a directory: a few
/// milliseconds.
pub(crate) const SURVEYED_ENTRIES: usize = 20_000;
/// How many paths an error offers in place of a missing one: few enough to read at a glance.
pub(crate) const SUGGESTIONS: usize = 3;

/// The most paths that an emulated search names as failures. Nobody reads more messages.
pub(crate) const FAILURES: usize = 10_000;

/// The most memory for results that wait for an earlier file, or for the caller. Past this, the
/// workers pause.
pub(crate) const LOOK_AHEAD_BYTES: usize = 4 * MIB;
/// The most memory that a search which collects its results may hold. Past this, it ends with
/// `limit`.
pub(crate) const COLLECTED_BYTES: usize = 96 * MIB;

/// The most threads that a host may ask for. More gain nothing on a file system.
pub(crate) const THREADS: usize = 256;
/// The most workers that run at once while they mostly wait for a disk or a mount. Each can hold a
/// full DFA cache.
pub(crate) const WAITING_WORKERS: usize = 32;
/// The most workers that are left behind in calls that never return. Each holds a stack and a few
/// descriptors.
pub(crate) const STUCK_WORKERS: usize = 96;
/// How many workers one call may add in place of stuck ones, so that it cannot use up all of
/// [`STUCK_WORKERS`].
pub(crate) const STUCK_WORKERS_PER_CALL: usize = 4;
