//! The policy flags of the commands that a model drives.

use std::path::PathBuf;
use std::time::Duration;

use fossick::Config;

#[derive(clap::Args)]
pub(crate) struct Policy {
    /// The directory that paths are relative to, and confined to
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// A further directory that may be read
    #[arg(long, value_name = "DIR")]
    allow: Vec<PathBuf>,
    /// Never read, list or suggest what matches this gitignore-style glob
    #[arg(long, value_name = "GLOB")]
    deny: Vec<String>,
    /// Skip what matches this glob, unless it is named
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// The deadline of each call [default: 20000, or 60000 under WSL]
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    /// How many threads to search with [default: one for each core, up to 12]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Policy {
    pub(crate) fn config(self) -> std::io::Result<Config> {
        let defaults = Config::new(self.root);
        Ok(Config {
            // On a command line, a relative path is relative to where it was typed.
            allow: self.allow.iter().map(std::path::absolute).collect::<Result<_, _>>()?,
            deny: self.deny,
            exclude: self.exclude,
            timeout: self.timeout_ms.map_or(defaults.timeout, Duration::from_millis),
            threads: self.threads.unwrap_or(0),
            ..defaults
        })
    }
}
