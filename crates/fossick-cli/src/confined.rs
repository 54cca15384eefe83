//! The policy flags of the commands that a model drives.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fossick::{Config, Error, ErrorKind};

#[derive(clap::Args)]
pub(crate) struct Policy {
    /// The directory that paths are relative to, and confined to [default: the current one, unless that is / or the home directory]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// A further directory that may be read
    #[arg(long, value_name = "DIR")]
    allow: Vec<PathBuf>,
    /// Never read, list or suggest what matches this gitignore-style glob
    #[arg(long, value_name = "GLOB")]
    deny: Vec<String>,
    /// Skip what matches this glob, unless it is named
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Let grep's walks search well-known secret files, such as .env and id_rsa
    #[arg(long)]
    pub(crate) search_secrets: bool,
    /// The deadline of each call [default: 20000, or 60000 under WSL]
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    /// How many threads to search with [default: one for each core, up to 12]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Policy {
    pub(crate) fn config(self) -> Result<Config, Error> {
        let defaults = Config::new(self.root.map_or_else(default_root, Ok)?);
        Ok(Config {
            // On a command line, a relative path is relative to where it was typed.
            allow: self
                .allow
                .into_iter()
                .map(|dir| std::path::absolute(&dir).unwrap_or(dir))
                .collect(),
            deny: self.deny,
            exclude: self.exclude,
            timeout: self.timeout_ms.map_or(defaults.timeout, Duration::from_millis),
            threads: self.threads.unwrap_or(0),
            ..defaults
        })
    }
}

fn default_root() -> Result<PathBuf, Error> {
    if let Ok(here) = env::current_dir()
        && is_too_wide(&here)
    {
        let message = format!(
            "fossick was started in {here:?}, which holds far more than a project. \
             Name the directory that may be read with --root DIR"
        );
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    Ok(".".into())
}

/// Some hosts start their servers in `/`, in the home directory or in Windows's own. Taken for the
/// project, that would give a model all that the user has.
pub(crate) fn is_too_wide(dir: &Path) -> bool {
    let Ok(dir) = dir.canonicalize() else { return false };
    let real = |other: Option<PathBuf>| other?.canonicalize().ok();
    let holds_home = real(env::home_dir()).is_some_and(|home| home.starts_with(&dir));
    let system = real(env::var_os("SystemRoot").map(PathBuf::from));
    dir.parent().is_none() || holds_home || system.is_some_and(|system| dir.starts_with(system))
}
