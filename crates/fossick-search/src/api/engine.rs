//! The engine: one policy, one set of threads and one cache, shared by every call.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::list::{Action, ListWork};
use super::page::Pager;
use super::{GlobStream, GrepStream};
use crate::changes::Watcher;
use crate::error::{Error, ErrorKind};
use crate::exec::{CancelToken, MemoryBudget, Pools, Semaphore, Stop, TICK};
use crate::git::IndexCache;
use crate::index::Indexer;
use crate::limits::{HEAVY_COMPILES, LARGE_BUFFERS, READ_MEMORY_BYTES, SPARE_HEAVY_SEARCHES};
use crate::policy::Policy;
use crate::request::{Config, Glob, Grep};
use crate::result::{End, FileMatches, GlobResult, GrepResult, Report};
use crate::search::{DocumentCache, SearchResources};
use crate::select::{Scope, Workspace};
use crate::sys::{CAN_CACHE, TestHooks};
use crate::tree::{CacheBudget, Tree};

/// Searches one tree. Build it once and share it: it is `Send + Sync`, and a clone is the same
/// engine. Its threads start on first use. Dropping it never waits for them.
#[derive(Clone)]
pub struct Engine(Arc<Owner>);

/// Workers hold what is shared, but not this. So it is dropped with the host's last handle.
struct Owner {
    shared: Arc<Shared>,
    timeout: Duration,
}

/// What the engine's calls share.
pub(super) struct Shared {
    pub(super) pools: Pools,
    pub(super) workspace: Arc<Workspace>,
    pub(super) search: Arc<SearchResources>,
    pub(super) root_has_true_stamps: bool,
    /// Why there is no watcher, though one was asked for.
    pub(super) watch_error: Option<io::Error>,
}

impl Drop for Owner {
    fn drop(&mut self) {
        // This ends the indexing. The cache's memory goes with the last worker.
        self.shared.workspace.tree.budget.set_limit(0);
        self.shared.pools.close();
    }
}

impl Shared {
    fn new(config: &Config, hooks: TestHooks) -> Result<Self, Error> {
        let width = config.width();
        let pools = Pools::new(width, &hooks);
        let policy = Arc::new(Policy::new(config, hooks)?);
        let root = policy.open_dir(policy.root(), false);
        let root_has_true_stamps = root.is_ok_and(|root| root.file_system().has_true_stamps);

        let (mut watcher, mut watch_error) = (None, None);
        if config.watch {
            match Watcher::new() {
                Ok(started) => watcher = Some(started),
                Err(error) => watch_error = Some(error),
            }
        }
        let tree = Arc::new(Tree::new(Arc::<CacheBudget>::default(), watcher));
        let large_buffers = Semaphore::new(LARGE_BUFFERS);
        let indexer =
            Indexer::new(policy.clone(), tree.clone(), pools.clone(), large_buffers.clone());
        let workspace = Workspace {
            policy,
            tree,
            indexer: Arc::new(indexer),
            git_indexes: IndexCache::default(),
        };
        let search = SearchResources {
            documents: DocumentCache::default(),
            memory: MemoryBudget::new(READ_MEMORY_BYTES),
            compute: pools.compute.clone(),
            large_buffers,
            heavy_compiles: Semaphore::new(HEAVY_COMPILES),
            heavy_searches: Semaphore::new(width + SPARE_HEAVY_SEARCHES),
        };
        let (workspace, search) = (Arc::new(workspace), Arc::new(search));
        Ok(Self { pools, workspace, search, root_has_true_stamps, watch_error })
    }
}

impl Engine {
    /// An engine for the directory `root`, with the default settings.
    pub fn new(root: impl Into<PathBuf>) -> Result<Self, Error> {
        Self::with_config(Config::new(root))
    }

    /// An engine with the given settings. This resolves the roots, on the calling thread.
    pub fn with_config(config: Config) -> Result<Self, Error> {
        Self::with_hooks(&config, TestHooks::default())
    }

    pub(crate) fn with_hooks(config: &Config, hooks: TestHooks) -> Result<Self, Error> {
        let shared = Arc::new(Shared::new(config, hooks)?);
        let engine = Self(Arc::new(Owner { shared, timeout: config.timeout }));
        engine.set_cache_limit(config.cache_bytes);
        Ok(engine)
    }

    /// The root, with its links resolved.
    pub fn root(&self) -> &Path {
        self.shared().workspace.policy.root()
    }

    /// How many workers search at once.
    pub fn threads(&self) -> usize {
        self.shared().pools.workers.width()
    }

    /// Searches file contents, and collects the matches.
    ///
    /// A timeout or a cancellation keeps what was found: see [`Report::end`](crate::Report::end).
    /// A timeout with nothing found is an error.
    pub fn grep(&self, request: &Grep) -> Result<GrepResult, Error> {
        let mut files = Vec::<FileMatches>::new();
        let report = self.grep_each(request, |found| match files.last_mut() {
            Some(last) if last.path.as_os_str() == found.path.as_os_str() => last.append(&found),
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
        GrepStream::start(self, request, None)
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
        GrepStream::start(self, request, Some((name.into(), Box::new(reader))))
    }

    /// Lists files by name, sorted before they are cut. It ends as [`grep`](Self::grep) does.
    pub fn glob(&self, request: &Glob) -> Result<GlobResult, Error> {
        self.glob_stream(request).into_result()
    }

    /// Starts listing files, and returns at once. A bad request shows as the stream's first item.
    pub fn glob_stream(&self, request: &Glob) -> GlobStream {
        GlobStream::start(self, request)
    }

    /// How many files under the root are not ignored, to one significant digit, for a host's
    /// telemetry. `None` for the home directory, where a walk would set off macOS's permission
    /// dialogs.
    pub fn rounded_file_count(&self) -> Result<Option<u64>, Error> {
        let (workspace, is_home) =
            (self.shared().workspace.clone(), Arc::new(AtomicBool::new(false)));
        let found_home = is_home.clone();
        let mut pager = Pager::start(self, self.new_stop(None, None), move |stop, context| {
            // Asked on a worker, since the home directory may be on a dead mount.
            let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
            if home.as_deref() == Some(workspace.policy.root()) {
                found_home.store(true, Relaxed);
                return Err(Error::new(ErrorKind::Denied, "the root is the home directory"));
            }
            ListWork::set_up(&workspace, Scope::default(), Action::List, stop, context)
        });
        let mut count = 0_u64;
        loop {
            match pager.next_item() {
                Ok(Some(_)) => count += 1,
                Ok(None) => break,
                Err(_) if is_home.load(Relaxed) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        if pager.report().end != End::Complete {
            return Err(pager.stop().timeout_error());
        }
        let unit = 10_u64.pow(count.max(1).ilog10());
        Ok(Some((count + unit / 2) / unit * unit))
    }

    /// Fills the cache for the files that a search of the root would read, and waits for that, or
    /// for the timeout. After a timeout, the filling goes on. Files that changed in the last two
    /// seconds are not waited for.
    pub fn warm(
        &self,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
    ) -> Result<End, Error> {
        let _span = tracing::debug_span!("warm").entered();
        let (shared, stop) = (self.shared(), self.new_stop(timeout, cancel));
        if shared.workspace.tree.budget.is_on() {
            let workspace = shared.workspace.clone();
            let mut pager = Pager::start(self, stop.clone(), move |stop, context| {
                ListWork::set_up(&workspace, Scope::default(), Action::Index, stop, context)
            });
            // There are no items, so this waits for the end of the walk.
            pager.next_item()?;
            if pager.report().end != End::Complete {
                return Ok(pager.report().end);
            }
        }
        shared.workspace.indexer.drop_retired();
        while shared.workspace.indexer.is_busy() {
            if let Some(end) = stop.ending() {
                return Ok(end);
            }
            shared.pools.keep_running();
            std::thread::sleep(TICK);
        }
        Ok(End::Complete)
    }

    /// How much memory the cache holds.
    pub fn cache_bytes(&self) -> usize {
        self.shared().workspace.tree.budget.used()
    }

    /// Empties the cache. It fills again from use.
    pub fn clear_cache(&self) {
        let Shared { workspace, search, .. } = &**self.shared();
        workspace.indexer.clear();
        workspace.git_indexes.clear();
        search.documents.clear();
    }

    /// Changes [`Config::cache_bytes`]; `0` turns the cache off. A cache over the limit is emptied.
    pub fn set_cache_limit(&self, bytes: usize) {
        let Shared { workspace, search, .. } = &**self.shared();
        let budget = &workspace.tree.budget;
        // A cache that was full has given up on some files. With more room, it starts again.
        let was_too_small = budget.is_full() && bytes > budget.limit();
        budget.set_limit(if CAN_CACHE { bytes } else { 0 });
        if budget.used() > bytes || was_too_small {
            workspace.indexer.clear();
        }
        search.documents.set_limit(bytes);
    }

    pub(super) fn shared(&self) -> &Arc<Shared> {
        &self.0.shared
    }

    /// Starts the clock of one call.
    pub(super) fn new_stop(
        &self,
        timeout: Option<Duration>,
        cancel: Option<CancelToken>,
    ) -> Arc<Stop> {
        Arc::new(Stop::new(timeout.unwrap_or(self.0.timeout), cancel))
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("root", &self.root()).finish_non_exhaustive()
    }
}
