//! The engine: one policy, one pool and one cache, shared by every call.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::cache::{Cache, Warmer};
use crate::cancel::Stop;
use crate::documents::DocumentCache;
use crate::door::Door;
use crate::git::IndexCache;
use crate::glob::Lister;
use crate::limits::{
    DECODING_THREADS, HEAVY_COMPILES, LARGE_BUFFERS, READ_MEMORY_BYTES, SPARE_HEAVY_SEARCHES,
};
use crate::memory::MemoryBudget;
use crate::permits::Permits;
use crate::run::{DECODING_STALL, Flow, Pool, STALL, TICK};
use crate::seams::Seams;
use crate::walk::{Plan, Scope};
use crate::{
    CancelToken, Config, End, Error, FileMatches, Glob, GlobResult, GlobStream, Grep, GrepResult,
    GrepStream, Report,
};

/// Searches one tree. Build it once and share it: it is `Send + Sync`, and a clone is the same
/// engine. Its threads start on first use. Dropping it never waits for them.
#[derive(Clone)]
pub struct Engine(Arc<Owner>);

/// Workers hold the parts but not the owner, so the last user's drop is noticed.
struct Owner {
    parts: Arc<Parts>,
    timeout: Duration,
}

pub(crate) struct Parts {
    pub(crate) door: Door,
    pub(crate) pool: Arc<Pool>,
    /// For reads of images and documents, so that no search waits for one.
    pub(crate) decoders: Arc<Pool>,
    pub(crate) memory: Arc<MemoryBudget>,
    pub(crate) documents: DocumentCache,
    pub(crate) cache: Cache,
    pub(crate) git_indexes: IndexCache,
    pub(crate) large_buffers: Permits,
    /// Neither of these can be interrupted, so abandoned ones would pile up and starve the host.
    pub(crate) heavy_compiles: Permits,
    pub(crate) heavy_searches: Permits,
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.parts.cache.close();
        self.parts.pool.close();
        self.parts.decoders.close();
    }
}

impl Engine {
    /// An engine for the directory `root`, with the default settings.
    pub fn new(root: impl Into<PathBuf>) -> Result<Self, Error> {
        Self::with_config(Config::new(root))
    }

    /// An engine with the given settings. This resolves the roots, on the calling thread.
    pub fn with_config(config: Config) -> Result<Self, Error> {
        Self::with_seams(&config, Seams::default())
    }

    pub(crate) fn with_seams(config: &Config, seams: Seams) -> Result<Self, Error> {
        let width = config.width();
        let decoders = width.clamp(*DECODING_THREADS.start(), *DECODING_THREADS.end());
        let parts = Parts {
            door: Door::new(config, seams.clone())?,
            pool: Pool::new(width, STALL, seams.clone()),
            decoders: Pool::new(decoders, DECODING_STALL, seams),
            memory: MemoryBudget::new(READ_MEMORY_BYTES),
            documents: DocumentCache::new(config.cache_bytes),
            cache: Cache::new(config),
            git_indexes: IndexCache::default(),
            large_buffers: Permits::new(LARGE_BUFFERS),
            heavy_compiles: Permits::new(HEAVY_COMPILES),
            heavy_searches: Permits::new(width + SPARE_HEAVY_SEARCHES),
        };
        Ok(Self(Arc::new(Owner { parts: Arc::new(parts), timeout: config.timeout })))
    }

    /// The root, with its links resolved.
    pub fn root(&self) -> &Path {
        self.parts().door.root()
    }

    /// How many workers search at once.
    pub fn threads(&self) -> usize {
        self.parts().pool.width
    }

    /// Searches file contents, and collects the matches.
    ///
    /// A timeout or a cancellation keeps what was found: see [`Report::end`](crate::Report::end).
    /// A timeout with nothing found is an error.
    pub fn grep(&self, request: &Grep) -> Result<GrepResult, Error> {
        let mut files = Vec::<FileMatches>::new();
        let report = self.grep_each(request, |found| match files.last_mut() {
            Some(last) if last.path.as_os_str() == found.path.as_os_str() => {
                found.lines().for_each(|line| last.push(line));
            }
            _ => files.push(found),
        })?;
        Ok(GrepResult { files, report })
    }

    /// [`grep`](Self::grep), for a caller that collects in a form of its own: `take` is given each
    /// item as a stream would yield it, under the same limit on memory.
    pub fn grep_each(
        &self,
        request: &Grep,
        take: impl FnMut(FileMatches),
    ) -> Result<Report, Error> {
        self.grep_stream(request).drain(take)
    }

    /// Starts a search, and returns at once. A bad request shows as the stream's first item.
    pub fn grep_stream(&self, request: &Grep) -> GrepStream {
        GrepStream::start(self, request)
    }

    /// Searches what `reader` gives, such as a pipe, as if it were the one file `name`. Each line is
    /// searched as it arrives. The request's paths, globs, types and order do not apply.
    ///
    /// A worker does the reading, so the call ends by its deadline even if a read does not.
    ///
    /// ```
    /// use fossick_search::{Engine, Grep};
    ///
    /// let mut found = Engine::new(".")?.grep_reader(&Grep::new("fig"), "fruit", &b"kiwi\nfig\n"[..]);
    /// assert_eq!(found.next().unwrap()?.lines().next().unwrap().number, 2);
    /// # Ok::<(), fossick_search::Error>(())
    /// ```
    pub fn grep_reader(
        &self,
        request: &Grep,
        name: impl Into<PathBuf>,
        reader: impl std::io::Read + Send + 'static,
    ) -> GrepStream {
        GrepStream::start_on_reader(self, request, name.into(), Box::new(reader))
    }

    /// Lists files by name, sorted before they are cut. It ends as [`grep`](Self::grep) does.
    pub fn glob(&self, request: &Glob) -> Result<GlobResult, Error> {
        self.glob_stream(request).collect_sorted(request)
    }

    /// Starts listing files, and returns at once. A bad request shows as the stream's first item.
    pub fn glob_stream(&self, request: &Glob) -> GlobStream {
        GlobStream::start(self, request)
    }

    /// How many files under the root are not ignored, to one significant digit, for a host's
    /// telemetry. `None` for the home directory, where a walk would set off macOS's permission
    /// dialogs.
    pub fn rounded_file_count(&self) -> Result<Option<u64>, Error> {
        let parts = self.parts().clone();
        let is_home = Arc::new(std::sync::OnceLock::new());
        let answer = is_home.clone();
        let mut flow = Flow::start(self, self.stop(None, None), move |stop| {
            let lister = Lister { wants_times: false };
            let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
            match *is_home.get_or_init(|| home.as_deref() == Some(parts.door.root())) {
                true => Ok(Plan::over(parts, Vec::new(), lister)),
                false => Plan::new(parts, &Scope::default(), lister, stop),
            }
        });
        let mut count = 0_u64;
        while flow.next()?.is_some() {
            count += 1;
        }
        if flow.report.end != End::Complete {
            return Err(flow.timeout_error());
        }
        let unit = 10_u64.pow(count.max(1).ilog10());
        Ok((answer.get() == Some(&false)).then_some((count + unit / 2) / unit * unit))
    }

    /// Fills the cache for the files that a search of the root would read, and waits for that, or
    /// for the timeout. After a timeout, the filling goes on. Files that changed in the last two
    /// seconds are not waited for.
    pub fn warm(
        &self,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
    ) -> Result<End, Error> {
        let (parts, stop) = (self.parts().clone(), self.stop(timeout, cancel));
        if parts.cache.is_on() {
            let plan = move |stop: &Stop| Plan::new(parts, &Scope::default(), Warmer, stop);
            let mut flow = Flow::start(self, stop.clone(), plan);
            flow.next()?;
            if let Some(end) = flow.unfinished() {
                return Ok(end);
            }
        }
        while self.parts().cache.is_filling() {
            match stop.due(Instant::now()) {
                Some(end) => return Ok(end),
                None => std::thread::sleep(TICK),
            }
        }
        Ok(End::Complete)
    }

    /// How much memory the cache holds.
    pub fn cache_bytes(&self) -> usize {
        self.parts().cache.bytes()
    }

    /// Empties the cache. It fills again from use.
    pub fn clear_cache(&self) {
        self.parts().cache.clear();
        self.parts().git_indexes.clear();
        self.parts().documents.clear();
    }

    /// Changes [`Config::cache_bytes`]; `0` turns the cache off. A cache over the limit is emptied.
    pub fn set_cache_limit(&self, bytes: usize) {
        self.parts().cache.set_limit(bytes);
        self.parts().documents.set_limit(bytes);
    }

    pub(crate) fn parts(&self) -> &Arc<Parts> {
        &self.0.parts
    }

    pub(crate) fn stop(&self, timeout: Option<Duration>, cancel: Option<CancelToken>) -> Arc<Stop> {
        Arc::new(Stop::new(timeout.unwrap_or(self.0.timeout), cancel))
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("root", &self.root()).finish_non_exhaustive()
    }
}
