//! An engine's settings.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::system::{default_workers, is_wsl};
use crate::form;

/// The settings of an [`Engine`](crate::Engine). No request can override the policy.
///
/// ```
/// use fossick_search::{Config, Engine};
///
/// let engine = Engine::with_config(Config { deny: vec!["*.pem".into()], ..Config::new(".") })?;
/// # Ok::<(), fossick_search::Error>(())
/// ```
///
/// With serde, any field but `root` may be left out, `timeout` is in seconds, and `cache_bytes` is
/// called `cache_limit`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default = "defaults", deny_unknown_fields)]
pub struct Config {
    /// The directory that relative paths, in requests and in results, are relative to.
    #[serde(with = "form::path")]
    pub root: PathBuf,
    /// Further directories that may be read. Results there have absolute paths.
    #[serde(with = "form::paths")]
    pub allow: Vec<PathBuf>,
    /// Gitignore-style globs, relative to the root or absolute, for what is never read, listed,
    /// matched or suggested. Case and Unicode form do not matter.
    pub deny: Vec<String>,
    /// Globs, written as `deny` is, for what walks skip but can be read when it is named.
    pub exclude: Vec<String>,
    /// What becomes of the paths that `.cursorignore` and its like name. Default: they are skipped.
    pub agent_ignore: AgentIgnore,
    /// Whether paths outside the roots are refused. If not, results keep the spelling of the path
    /// that was asked for, as a command line does. Default: `true`.
    pub confined: bool,
    /// The deadline of a call that sets none. Default: 20 s, or 60 s under WSL.
    #[serde(with = "form::seconds")]
    pub timeout: Duration,
    /// How many workers search at once. `0`, the default, is one for each core, up to 12,
    /// and up to 32 while they mostly wait for a cold disk or a slow mount.
    pub threads: usize,
    /// The most memory that the engine keeps between calls, in all; `0` turns it off. Default: 256 MB.
    #[serde(rename = "cache_limit")]
    pub cache_bytes: usize,
    /// On Linux, learn of changes from inotify instead of checking each file. Default: `false`.
    pub watch: bool,
    /// Use the cache on macOS, Windows and any local file system, where an unchanged stat is believed as
    /// `git status` believes it. A store through a memory mapping can then be missed. Default: `false`.
    pub trust_stamps: bool,
    /// A directory to keep the index in between runs. Any number of roots and processes can share
    /// it. With `None`, the default, nothing is ever written.
    #[serde(with = "form::optional_path")]
    pub index_dir: Option<PathBuf>,
    /// Whether calls add to the cache. With `false`, which suits a process that makes one call, only
    /// an index that is already in `index_dir` is used, and nothing is written. Default: `true`.
    pub update_cache: bool,
}

/// What an engine does with the paths that users hide from models, in the
/// [ignore files of coding agents](crate::AGENT_IGNORE_FILES).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentIgnore {
    /// A request with `skip_agent_ignored`, as the tools make, passes over the hidden paths that it
    /// does not name. No error suggests one.
    #[default]
    Skip,
    /// The hidden paths are denied to every call, as if [`Config::deny`] named them.
    Deny,
    /// The agents' ignore files are not read, and hide nothing.
    Off,
}

/// The value from which serde takes the fields that are not given.
fn defaults() -> Config {
    Config::new("")
}

impl Config {
    /// The default settings for `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            allow: Vec::new(),
            deny: Vec::new(),
            exclude: Vec::new(),
            agent_ignore: AgentIgnore::Skip,
            confined: true,
            timeout: Duration::from_secs(if is_wsl() { 60 } else { 20 }),
            threads: 0,
            cache_bytes: 256_000_000,
            watch: false,
            trust_stamps: false,
            index_dir: None,
            update_cache: true,
        }
    }

    /// How many workers search at once, while none of them waits for the file system.
    pub(crate) fn width(&self) -> usize {
        if self.threads == 0 { default_workers() } else { self.threads.min(crate::limits::THREADS) }
    }
}
