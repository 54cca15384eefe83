//! Every limit on input, with its reason. `docs/promises.md` lists them for users.

use std::time::Duration;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// A pattern is parsed and copied several times before the limit on its compiled size is checked.
pub(crate) const PATTERN_BYTES: usize = 32 * KIB;
/// A longer pattern is matched exactly in documents. Its prose form is about a hundred times as
/// large, and compiling that cannot be interrupted.
pub(crate) const PROSE_PATTERN_BYTES: usize = KIB;
/// Holds `\w{300}`, and is reached within a fraction of a second.
pub(crate) const COMPILED_REGEX_BYTES: usize = 24 * MIB;
/// More of `\w` and `\p{…}` than this could not fit that size, and are refused before the seconds
/// that it would take to find out.
pub(crate) const UNICODE_CLASSES: usize = 600;
/// A pattern with more characters than this, once its repeats are written out, is heavy: the time
/// to compile it, and at worst to search each byte, grows with that number.
pub(crate) const LIGHT_PATTERN_CHARS: usize = 100;
/// Heavy patterns that are compiled at once. Each can take 100 MB.
pub(crate) const HEAVY_COMPILES: usize = 2;
/// Heavy searches at once, beyond the engine's width: room for a few that were abandoned.
pub(crate) const SPARE_HEAVY_SEARCHES: usize = 2;
/// The lazy DFA's cache, for each worker. Unicode classes need about 2 MiB.
pub(crate) const DFA_CACHE_BYTES: usize = 8 * MIB;

/// One glob: as long as the longest path that most systems take.
pub(crate) const GLOB_BYTES: usize = 4 * KIB;
/// The globs of one call, with their braces expanded. Each is tried on each name.
pub(crate) const GLOB_ALTERNATIVES: usize = 4096;
/// The text of those alternatives together.
pub(crate) const EXPANDED_GLOB_BYTES: usize = MIB;
/// The file types of one call: several times as many as ripgrep has. Each adds to one regex.
pub const FILE_TYPES_PER_CALL: usize = 1000;
/// One file type or extension: as long as a file's name can be.
pub(crate) const FILE_TYPE_BYTES: usize = 255;
/// The paths of one call. Each is resolved before the first result.
pub(crate) const PATHS: usize = 50_000;

/// A line, or a whole file in a multiline search: several times the largest minified bundles.
pub(crate) const TEXT_BYTES: usize = 64 * MIB;
/// Text past this size needs one of the engine's few large buffers.
pub(crate) const SMALL_BUFFER_BYTES: usize = 2 * MIB;
/// The largest buffer that a call keeps for a worker that has left it.
pub(crate) const KEPT_BUFFER_BYTES: usize = 256 * KIB;
/// With the results copied out of them, this many fit well within 512 MB.
pub(crate) const LARGE_BUFFERS: usize = 2;
/// Lines of context on each side. For more, read the file.
pub(crate) const CONTEXT_LINES: usize = 10_000;
/// Ranges recorded for one line. A long line could hold more ranges than bytes of text.
pub(crate) const MATCHES_PER_LINE: usize = 500_000;

/// What an engine's reads may hold together. The rest of 512 MB is for their answers, and for what
/// the allocator keeps of freed memory.
pub(crate) const READ_MEMORY_BYTES: usize = 320 * MIB;
/// A read of up to this size need not wait behind larger ones.
pub(crate) const SMALL_READ_BYTES: usize = 16 * MIB;
/// The longest that one file's labels or a closing outline may take, with the wait for a thread and
/// for memory. Alone, the largest takes a tenth of this.
pub(crate) const EXTRA_TIME: Duration = Duration::from_secs(3);
/// Threads that decode images and documents. More would bloat the host, since the allocator keeps
/// freed memory for each thread.
pub(crate) const COMPUTE_THREADS: std::ops::RangeInclusive<usize> = 2..=4;
/// The text of documents that an engine keeps for grep: some 30,000 pages.
pub(crate) const DOCUMENT_CACHE_BYTES: usize = 96 * MIB;
/// The outlines that an engine keeps for grep: a few thousand source files.
pub(crate) const OUTLINE_CACHE_BYTES: usize = 16 * MIB;

/// Real ignore files are a few KiB; generated ones stay under this.
pub(crate) const IGNORE_FILE_BYTES: usize = 2 * MIB;
/// The rules that bear on one directory. Each is tried on each name. A long rule, or one that needs
/// a regex, counts as several.
pub(crate) const IGNORE_RULES: usize = 50_000;
/// The ignore files that bear on one directory.
pub(crate) const IGNORE_FILES: usize = 256;

/// The configuration files of one repository, with all that they include.
pub(crate) const GIT_CONFIG_FILES: usize = 100;
/// As deep as git follows includes.
pub(crate) const GIT_INCLUDE_DEPTH: usize = 10;
/// A git index, and the paths in it: about a million files.
pub(crate) const GIT_INDEX_BYTES: usize = 128 * MIB;
/// The tracked paths that an engine keeps between calls.
pub(crate) const KEPT_GIT_INDEX_BYTES: usize = 48 * MIB;

/// The linked worktrees of one repository that are looked at. Few people keep more than dozens.
pub(crate) const WORKTREES: usize = 1000;

/// A file that changed this recently could change again and keep its stamp. The time covers clocks
/// that tick once a second, and a write that is still copying its data.
pub(crate) const RACY_WINDOW: Duration = Duration::from_secs(2);

/// Directories above a file. Each open one holds its path, so memory grows as the square.
pub(crate) const DEPTH: usize = 3000;
/// The longest path on any system.
pub(crate) const PATH_BYTES: usize = 32 * KIB;
/// One directory's names, which must be sorted: about four million.
pub(crate) const LISTING_BYTES: usize = 128 * MIB;
/// Files held in memory to be sorted by time.
pub(crate) const SORTED_FILES: usize = 2_000_000;
/// Files that are walked only to count them, or to find a missing one: a few tenths of a second.
pub(crate) const SURVEYED_FILES: usize = 200_000;
/// Names that are walked only to find the repositories below a directory: a few milliseconds.
pub(crate) const SURVEYED_ENTRIES: usize = 20_000;
/// Paths that an error offers in place of a missing one: few enough to read at a glance.
pub(crate) const SUGGESTIONS: usize = 3;

/// Results that wait for an earlier file, or for the caller, before the workers pause.
pub(crate) const LOOK_AHEAD_BYTES: usize = 4 * MIB;
/// What a collected search holds before it ends with `limit`.
pub(crate) const COLLECTED_BYTES: usize = 96 * MIB;

/// More threads than this gain nothing on a file system.
pub(crate) const THREADS: usize = 256;
/// Workers at once, while they mostly wait for a disk or a mount. Each can hold a full DFA cache.
pub(crate) const WAITING_WORKERS: usize = 32;
/// Workers left behind in calls that never return. Each holds a stack and a few descriptors.
pub(crate) const STUCK_WORKERS: usize = 96;
/// How many of those one call may add beyond its width, so that it cannot use them all up.
pub(crate) const STUCK_WORKERS_PER_CALL: usize = 4;
