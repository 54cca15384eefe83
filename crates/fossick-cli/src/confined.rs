//! The flags that limit what a model may read, for `call` and `mcp`.

use std::env;
use std::path::{Path, PathBuf, absolute};
use std::time::Duration;

use fossick::{AgentIgnore, Config, Error, ErrorKind};
use fossick_text::{resolve_existing, shown_path, split_globs, with_slashes};

#[derive(clap::Args)]
pub(crate) struct PolicyArgs {
    /// The directory that paths are relative to, and confined to [default: the current one, unless that is / or the home directory]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// A further directory that may be read
    #[arg(long, value_name = "DIR")]
    allow: Vec<PathBuf>,
    /// Never read, list or suggest what matches this gitignore-style glob. It can be repeated
    #[arg(long, value_name = "GLOB")]
    deny: Vec<String>,
    /// Skip what matches this glob, unless it is named
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// What to do with the paths that .cursorignore and its like hide from models
    #[arg(long, value_name = "MODE", default_value = "skip")]
    agent_ignore: AgentIgnoreArg,
    /// The deadline of each call [default: 20000, or 60000 under WSL]
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    /// How many threads to search with [default: one for each core, up to 12]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AgentIgnoreArg {
    /// Pass over them, unless a call names one
    Skip,
    /// Treat them as --deny does
    Deny,
    /// Treat them as any others
    Off,
}

impl PolicyArgs {
    pub(crate) fn config(self) -> Result<Config, Error> {
        let root = match self.root {
            Some(root) => root,
            None => default_root()?,
        };
        let defaults = Config::new(root);
        Ok(Config {
            deny: deny_globs(&self.deny, &defaults.root, &self.allow),
            // On a command line, a relative path is relative to where it was typed.
            allow: self.allow.into_iter().map(|dir| absolute(&dir).unwrap_or(dir)).collect(),
            exclude: self.exclude,
            agent_ignore: match self.agent_ignore {
                AgentIgnoreArg::Skip => AgentIgnore::Skip,
                AgentIgnoreArg::Deny => AgentIgnore::Deny,
                AgentIgnoreArg::Off => AgentIgnore::Off,
            },
            timeout: self.timeout_ms.map_or(defaults.timeout, Duration::from_millis),
            threads: self.threads.unwrap_or(0),
            ..defaults
        })
    }
}

/// The globs for the values of `--deny`, in each way that they could be meant. A glob that was taken
/// the wrong way would protect nothing, and nothing would show that.
pub(crate) fn deny_globs(values: &[String], root: &Path, allow: &[PathBuf]) -> Vec<String> {
    let mut globs = Vec::new();
    for value in values {
        globs.push(value.clone());
        // Further readings would make an exception let too much through.
        if value.starts_with('!') {
            continue;
        }
        let mut parts = split_globs(b',', value);
        if parts.len() > 1 {
            parts = parts.into_iter().map(str::trim).collect();
            parts
                .retain(|part| !part.starts_with('!') && !part.trim_matches(['.', '/']).is_empty());
            globs.extend(parts.iter().map(|part| (*part).to_owned()));
        }
        globs.extend(parts.into_iter().filter_map(|part| from_current_dir(part, root, allow)));
    }
    globs
}

/// The glob that `glob` stands for as a path from the current directory, as a shell completes it.
/// `None` if that adds nothing, or leads to nothing that may be read.
fn from_current_dir(glob: &str, root: &Path, allow: &[PathBuf]) -> Option<String> {
    if Path::new(glob).has_root() {
        return None;
    }
    let typed = absolute(glob).ok()?;
    // The last name stays as it was typed, so that a link is denied under its own name.
    let parent = typed.parent()?;
    let (real, missing) = resolve_existing(parent)?;
    let whole = real.join(missing).join(typed.strip_prefix(parent).ok()?);
    if let Ok(below) = whole.strip_prefix(root.canonicalize().ok()?) {
        if below.as_os_str().is_empty() || below == Path::new(glob) {
            return None;
        }
        return Some(format!("/{}", with_slashes(below.to_str()?)));
    }
    if allow.iter().any(|dir| dir.canonicalize().is_ok_and(|dir| whole.starts_with(dir))) {
        return shown_path(&whole).to_str().map(str::to_owned);
    }
    None
}

fn default_root() -> Result<PathBuf, Error> {
    if let Ok(here) = env::current_dir()
        && fossick::is_too_broad_for_root(&here)
    {
        let here = shown_path(&here);
        let message = format!(
            "fossick was started in {here:?}, which holds far more than a project. \
             Name the directory that may be read with --root DIR"
        );
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    Ok(".".into())
}
