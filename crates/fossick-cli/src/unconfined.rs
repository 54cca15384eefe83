//! What `glob`, `read` and `outline` share. They are for people, so any path may be read, and there
//! is no limit unless a flag sets one.

use std::time::Duration;

use fossick::{Engine, Error, Sort};
use fossick_shell::process::EngineSettings;

use crate::index::UseArgs;
use crate::shim::config_for_one_call;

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
    /// Show at most this many files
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
        self.start_with(&UseArgs { no_index: true, trust_stamps: false })
    }

    pub(crate) fn start_with(&self, index: &UseArgs) -> Result<Engine, Error> {
        Engine::with_config(config_for_one_call(EngineSettings {
            threads: self.threads.unwrap_or(0),
            timeout: self.timeout_ms.map(Duration::from_millis),
            no_index: index.no_index,
            trust_stamps: index.trust_stamps,
        }))
    }
}
