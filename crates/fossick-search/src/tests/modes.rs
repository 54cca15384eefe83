//! Running one request in every way that must give the same answer: cold, warm and watched.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use crate::sys::{CAN_CACHE, DirOpener, FileSystem, Stamp};
use crate::sys::{HookPoint, Hooks, TestHooks};
use crate::{AGENT_IGNORE_FILES, Config, Engine, Error, Glob, GlobResult, Grep, GrepResult};

/// One engine with no cache, and two whose caches are full and proved to be in use.
pub(super) struct Modes {
    pub(super) cold: Engine,
    cached: Vec<Cached>,
}

struct Cached {
    mode: &'static str,
    engine: Engine,
    counts: Arc<Counts>,
    /// The directories that the engine listed while it warmed, and so should never list again.
    known_dirs: HashSet<PathBuf>,
}

/// Hooks that set the clock an hour on, so that every stamp is stable, and count system calls.
#[derive(Default)]
pub(super) struct Counts {
    pub(super) opened_files: AtomicUsize,
    pub(super) stats: AtomicUsize,
    pub(super) filtered_dirs: AtomicUsize,
    pub(super) listed: Mutex<HashSet<PathBuf>>,
}

impl Hooks for Counts {
    fn at(&self, point: HookPoint, path: &Path) -> io::Result<()> {
        // The user's own git configuration is no part of a test.
        let is_temporary = path.iter().any(|name| name.as_encoded_bytes().starts_with(b".tmp"));
        // Without exact stamps, these are read in each call.
        let is_never_kept =
            !CAN_CACHE && AGENT_IGNORE_FILES.iter().any(|name| path.ends_with(name));
        if point == HookPoint::OpenFile && is_search_worker() && is_temporary && !is_never_kept {
            self.opened_files.fetch_add(1, SeqCst);
        } else if point == HookPoint::FilterDir {
            self.filtered_dirs.fetch_add(1, SeqCst);
        } else if point == HookPoint::ListDir {
            self.listed.lock().unwrap().insert(path.to_owned());
        }
        Ok(())
    }

    fn stamp(&self, real: Stamp) -> Stamp {
        if is_search_worker() {
            self.stats.fetch_add(1, SeqCst);
        }
        real
    }

    fn now(&self) -> SystemTime {
        SystemTime::now() + Duration::from_secs(3600)
    }
}

impl Counts {
    pub(super) fn engine(config: &Config) -> (Engine, Arc<Self>) {
        let counts = Arc::new(Self::default());
        (Engine::with_hooks(config, TestHooks(Some(counts.clone()))).unwrap(), counts)
    }

    /// Runs `call`, and gives its result, how many files it opened, and how many stats it made.
    pub(super) fn of<T>(&self, call: impl FnOnce() -> T) -> (T, usize, usize) {
        self.opened_files.store(0, SeqCst);
        self.stats.store(0, SeqCst);
        (call(), self.opened_files.load(SeqCst), self.stats.load(SeqCst))
    }
}

pub(super) fn is_search_worker() -> bool {
    std::thread::current().name() == Some("fossick")
}

/// Whether files in `dir` can be cached, with `trust_stamps` on systems that need it. If they cannot, the test fails in CI, and
/// elsewhere prints a note past the harness's capture.
pub(super) fn can_cache(dir: &Path) -> bool {
    let dir = dir.canonicalize().unwrap();
    let handle = DirOpener::default().open(|| &dir, &dir, false).unwrap();
    let FileSystem { is_local, has_exact_stamps } = handle.file_system();
    let can_cache = if CAN_CACHE { has_exact_stamps } else { is_local };
    // On Linux, the code for Windows cannot tell the file system.
    if !can_cache && !cfg!(feature = "windows-path") {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let note =
            "the cache was NOT tested, since TMPDIR is on a file system that is never cached";
        assert!(std::env::var_os("CI").is_none(), "{note}");
        writeln!(io::stderr(), "{test}: {note}").unwrap();
    }
    can_cache
}

/// A request for every file, which no file matches.
pub(super) fn absent_word() -> Grep {
    Grep { no_ignore: true, ..Grep::new("a_long_word_that_is_nowhere_to_be_found") }
}

impl Modes {
    pub(super) fn new(config: Config) -> Self {
        let mut cached = Vec::new();
        if can_cache(&config.root) {
            for (mode, watch, threads) in [("warm", false, 1), ("watched", true, 4)] {
                // Only Linux can watch, and only it has exact stamps.
                if CAN_CACHE || !watch {
                    let (cache_bytes, trust_stamps) = (1 << 28, !CAN_CACHE);
                    let config =
                        Config { cache_bytes, watch, threads, trust_stamps, ..config.clone() };
                    cached.push(Cached::new(mode, &config));
                }
            }
        }
        Self { cold: Engine::with_config(Config { cache_bytes: 0, ..config }).unwrap(), cached }
    }

    #[track_caller]
    pub(super) fn grep(&self, request: &Grep) -> Result<GrepResult, Error> {
        // A search that selects no file leaves sums of subtrees, which the real one then uses.
        let absent = Grep { patterns: absent_word().patterns, invert: false, ..request.clone() };
        for cached in &self.cached {
            let _ = cached.engine.grep(&absent);
        }
        self.agreed(request, |engine| engine.grep(request))
    }

    #[track_caller]
    pub(super) fn glob(&self, request: &Glob) -> Result<GlobResult, Error> {
        self.agreed(request, |engine| {
            let collected = engine.glob(request);
            let streamed: Result<Vec<_>, _> = engine.glob_stream(request).collect();
            assert_eq!(streamed, collected.clone().map(|found| found.files), "{request:?}");
            collected
        })
    }

    /// Runs `call` on every engine, checks that the results are the same, and gives that result.
    #[track_caller]
    pub(super) fn agreed<T: PartialEq + std::fmt::Debug>(
        &self,
        request: &dyn std::fmt::Debug,
        call: impl Fn(&Engine) -> T,
    ) -> T {
        let expected = call(&self.cold);
        for Cached { mode, engine, counts, known_dirs } in &self.cached {
            assert_eq!(call(engine), expected, "{mode}: {request:?}");
            let listed = counts.listed.lock().unwrap();
            assert!(listed.is_disjoint(known_dirs), "{mode}: the cache was not used: {request:?}");
        }
        expected
    }
}

impl Cached {
    fn new(mode: &'static str, config: &Config) -> Self {
        let (engine, counts) = Counts::engine(config);
        // The search asks for the ignored files.
        engine.grep(&absent_word()).unwrap();
        engine.warm(None, None).unwrap();
        let known_dirs = std::mem::take(&mut *counts.listed.lock().unwrap());

        counts.opened_files.store(0, SeqCst);
        engine.grep(&absent_word()).unwrap();
        assert_eq!(counts.opened_files.load(SeqCst), 0, "{mode}: the index is not in use");
        assert_eq!(engine.status().watched_dirs > 0, config.watch);
        Self { mode, engine, counts, known_dirs }
    }
}
