//! `fossick mcp`, end to end over real pipes.
//!
//! It has its own `main`, because this program is also the mock server that `--servers` starts.

mod batches;
mod client;
mod clients;
mod lifetime;
mod malformed;
mod mock;
mod raw;
mod servers;
mod servers_file;
mod tools;
mod versions;
mod workspace;

use std::process::ExitCode;
use std::time::Duration;

/// Only turns a hang into a failure. No test waits for it.
const HANG: Duration = Duration::from_secs(120);

/// The trials for these async functions.
macro_rules! trials {
    ($($(#[$condition:meta])* $test:ident),* $(,)?) => {
        pub(crate) fn trials() -> Vec<libtest_mimic::Trial> {
            let module = module_path!().trim_start_matches("mcp::");
            vec![$(
                $(#[$condition])*
                libtest_mimic::Trial::test(format!("{module}::{}", stringify!($test)), || {
                    crate::block_on($test())
                })
            ),*]
        }
    };
}
pub(crate) use trials;

fn block_on(test: impl Future<Output = ()>) -> Result<(), libtest_mimic::Failed> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(async { tokio::time::timeout(HANG, test).await })?)
}

fn main() -> ExitCode {
    if let Ok(behaviour) = std::env::var(mock::BEHAVIOUR) {
        return mock::run(&behaviour);
    }
    let trials = [
        tools::trials,
        versions::trials,
        clients::trials,
        batches::trials,
        malformed::trials,
        servers::trials,
        servers_file::trials,
        lifetime::trials,
    ];
    let trials = trials.iter().flat_map(|trials| trials()).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}
