//! What `grep`, `glob` and `read` share. They are for people, so any path may be read, and there
//! is no limit unless a flag sets one.

use std::time::Duration;

use fossick::{Config, End, Engine, Error, Report, SkipReason, Sort};

use crate::index::UseArgs;
use crate::{Status, warn};

#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    /// How many threads to search with [default: one for each core, up to 12]
    #[arg(short = 'j', long, value_name = "N")]
    threads: Option<usize>,
    /// Stop after this long, keeping what was found
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
}

#[derive(clap::Args)]
pub(crate) struct PageArgs {
    /// Show at most this many lines, or files
    #[arg(long, value_name = "N")]
    head_limit: Option<usize>,
    /// Pass over this many first
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) offset: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Order {
    Path,
    Modified,
}

impl From<Order> for Sort {
    fn from(order: Order) -> Self {
        match order {
            Order::Path => Self::Path,
            Order::Modified => Self::Modified,
        }
    }
}

impl PageArgs {
    pub(crate) fn limit(&self) -> Option<usize> {
        self.head_limit.filter(|&limit| limit > 0)
    }
}

impl EngineArgs {
    /// An engine with no index, for a command that searches no text.
    pub(crate) fn start(&self) -> Result<Engine, Error> {
        Engine::with_config(Config { update_cache: false, ..self.config() })
    }

    pub(crate) fn start_with(&self, index: &UseArgs) -> Result<Engine, Error> {
        Engine::with_config(index.for_one_call(self.config()))
    }

    fn config(&self) -> Config {
        Config {
            agent_ignore: fossick::AgentIgnore::Off,
            confined: false,
            timeout: self.timeout_ms.map_or(Duration::MAX, Duration::from_millis),
            threads: self.threads.unwrap_or(0),
            ..Config::new(".")
        }
    }
}

/// The messages that are not wanted. The exit status is the same without them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Silenced {
    /// All that are about a file.
    pub(crate) files: bool,
    pub(crate) ignore_files: bool,
}

/// Prints on stderr what went wrong or was cut, and returns the exit status.
pub(crate) fn report_problems(report: &Report, has_found: bool, silenced: Silenced) -> Status {
    let mut has_failed = report.end == End::Timeout;
    for (reason, count) in report.skipped.iter() {
        let why = match reason {
            SkipReason::Unreadable => "cannot be read",
            SkipReason::TooLarge => "is past a size limit, and was not searched to its end",
            SkipReason::TooDeep => "is too deep to search",
            SkipReason::IgnoreFile => "cannot be used as an ignore file",
            _ => continue,
        };
        has_failed |= reason != SkipReason::IgnoreFile;
        if silenced.files || (silenced.ignore_files && reason == SkipReason::IgnoreFile) {
            continue;
        }
        let mut unnamed = count;
        for path in report.skipped.examples(reason) {
            warn(format_args!("{path:?} {why}"));
            unnamed -= 1;
        }
        if unnamed > 0 {
            warn(format_args!("the same goes for {unnamed} more"));
        }
    }
    if !silenced.files {
        for found in &report.document_gaps.unshown {
            warn(format_args!(
                "{:?} matches outside its lines, first in {:?}",
                found.path, found.place
            ));
        }
        for (path, _) in &report.document_gaps.unsearched {
            warn(format_args!("{path:?} has parts with no text to search, such as scans"));
        }
    }
    if report.end == End::Timeout {
        warn("the search timed out, so there may be gaps");
    } else if let Some(next) = report.next_offset {
        warn(format_args!("there is more, from --offset {next}"));
    }
    if has_failed {
        Status::Failed
    } else if has_found {
        Status::Success
    } else {
        Status::NothingFound
    }
}
