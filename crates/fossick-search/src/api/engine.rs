//! The engine: one policy, one set of threads and one cache, shared by every call.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{GlobStream, GrepStream, Threads};
use crate::cache::CacheBudget;
use crate::changes::Watcher;
use crate::error::Error;
use crate::exec::{CancelToken, MemoryBudget, Pools, Semaphore, Stop};
use crate::git::{GitIndexCache, NewWorktrees};
use crate::index::Indexer;
use crate::limits::{HEAVY_COMPILES, LARGE_BUFFERS, READ_MEMORY_BYTES, SPARE_HEAVY_SEARCHES};
use crate::policy::Policy;
use crate::request::{Config, Glob, Grep};
use crate::result::{FileMatches, GlobResult, GrepResult, Report};
use crate::search::{DocumentCache, OutlineCache, SearchResources};
use crate::select::Workspace;
use crate::sys::TestHooks;
use crate::tree::Tree;

/// Searches one tree. Build it once and share it: it is `Send + Sync`, and a clone is the same
/// engine. Its threads start on first use. Dropping it never waits for them.
#[derive(Clone)]
pub struct Engine(Arc<Owner>);

/// The host's share of an engine. Workers hold only [`Shared`], so this is dropped with the host's
/// last handle, and then stops them.
struct Owner {
    shared: Arc<Shared>,
    config: Config,
    /// The engine whose threads this one uses, if it was made [for one call](Engine::allowing).
    parent: Option<Engine>,
}

/// What the engine's calls share.
pub(super) struct Shared {
    pub(super) pools: Pools,
    pub(super) workspace: Arc<Workspace>,
    pub(super) search: Arc<SearchResources>,
    pub(super) cache: Arc<CacheBudget>,
    /// Why there is no watcher, though one was asked for.
    pub(super) watch_error: Option<io::Error>,
}

impl Drop for Owner {
    fn drop(&mut self) {
        // This ends the indexing. The cache's memory goes with the last worker.
        self.shared.workspace.tree.budget.set_limit(0);
        if self.parent.is_none() {
            self.shared.pools.close();
        }
    }
}

impl Shared {
    fn new(config: &Config, hooks: TestHooks) -> Result<Self, Error> {
        let width = config.width();
        let pools = Pools::new(width, config.threads != 0, &hooks);
        let cache = Arc::<CacheBudget>::default();
        let policy = Policy::new(config, &[], &cache, hooks)?;
        let search = SearchResources {
            documents: DocumentCache::new(&cache, config.update_cache),
            outlines: OutlineCache::new(&cache, config.update_cache),
            memory: MemoryBudget::new(READ_MEMORY_BYTES),
            compute: pools.compute.clone(),
            large_buffers: Semaphore::new(LARGE_BUFFERS),
            heavy_compiles: Semaphore::new(HEAVY_COMPILES),
            heavy_searches: Semaphore::new(width + SPARE_HEAVY_SEARCHES),
        };
        Self::with_workspace(config, policy, pools, Arc::new(search), cache)
    }

    /// Joins these parts with a new workspace, which is all that depends on the policy.
    fn with_workspace(
        config: &Config,
        policy: Policy,
        pools: Pools,
        search: Arc<SearchResources>,
        cache: Arc<CacheBudget>,
    ) -> Result<Self, Error> {
        let policy = Arc::new(policy);
        let (mut watcher, mut watch_error) = (None, None);
        if config.watch && config.update_cache {
            match Watcher::new() {
                Ok(started) => watcher = Some(started),
                Err(error) => watch_error = Some(error),
            }
        }
        let tree = Arc::new(Tree::new(config, cache.clone(), watcher));
        let index_dir = config.index_dir.as_deref().map(std::path::absolute).transpose();
        let index_dir = index_dir.map_err(|error| Error::io(Path::new("index_dir"), &error))?;
        let indexer = Indexer::new(
            policy.clone(),
            tree.clone(),
            pools.clone(),
            search.large_buffers.clone(),
            index_dir,
        );
        let workspace = Workspace {
            policy,
            tree,
            indexer: Arc::new(indexer),
            git_indexes: GitIndexCache::new(&cache, !config.update_cache),
            new_worktrees: NewWorktrees::default(),
        };
        Ok(Self { pools, workspace: Arc::new(workspace), search, cache, watch_error })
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
        let engine = Self(Arc::new(Owner { shared, config: config.clone(), parent: None }));
        engine.set_cache_limit(config.cache_bytes);
        Ok(engine)
    }

    /// An engine for one call, which may also read the files and directories at `paths`. It has this one's
    /// `deny`, threads and memory for reads, but no index, so nothing of those paths is stored.
    #[doc(hidden)]
    pub fn allowing(&self, paths: &[PathBuf], token: &CancelToken) -> Result<Self, Error> {
        let parent = self.shared().clone();
        // The process's directory may have changed since this engine was built.
        let root = parent.workspace.policy.root_spellings()[0].to_owned();
        let config = Config { root, update_cache: false, ..self.0.config.clone() };
        let paths = paths.to_vec();
        let (shared, config) = self.run(token, Threads::Workers, move |_| {
            let (cache, hooks) =
                (Arc::<CacheBudget>::default(), parent.workspace.policy.hooks.clone());
            let policy = Policy::new(&config, &paths, &cache, hooks)?;
            let config = Config { index_dir: None, ..config };
            let (pools, search) = (parent.pools.clone(), parent.search.clone());
            Ok((Shared::with_workspace(&config, policy, pools, search, cache)?, config))
        })?;
        Ok(Self(Arc::new(Owner { shared: Arc::new(shared), config, parent: Some(self.clone()) })))
    }

    /// The root, with its links resolved.
    pub fn root(&self) -> &Path {
        self.shared().workspace.policy.plain_root()
    }

    /// The deadline of a call that sets none.
    pub fn timeout(&self) -> Duration {
        self.0.config.timeout
    }

    /// How many workers search at once, while they do not wait for the file system.
    #[doc(hidden)]
    pub fn threads(&self) -> usize {
        self.shared().pools.workers.base_width()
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
    #[doc(hidden)]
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

    pub(super) fn shared(&self) -> &Arc<Shared> {
        &self.0.shared
    }

    /// Starts the clock of one call, and gives the token that carries its deadline to each of its
    /// steps. A token that already has a deadline keeps it, unless `timeout` ends sooner.
    #[doc(hidden)]
    pub fn start_clock(
        &self,
        timeout: Option<Duration>,
        cancel: Option<&CancelToken>,
    ) -> CancelToken {
        let token = cancel.cloned().unwrap_or_default();
        if timeout.is_none() && token.time_left().is_some() {
            return token;
        }
        token.with_timeout(timeout.unwrap_or(self.timeout()))
    }

    pub(super) fn new_stop(
        &self,
        timeout: Option<Duration>,
        cancel: Option<&CancelToken>,
    ) -> Arc<Stop> {
        Arc::new(Stop::new(self.start_clock(timeout, cancel)))
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("root", &self.root()).finish_non_exhaustive()
    }
}
