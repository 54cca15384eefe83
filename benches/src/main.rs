//! `fossick-benches DATA_DIR SUITE [FILTER]`: run by `just bench`, `just parity` and `just stress`.
//!
//! `DATA_DIR` is what `setup.sh` filled. The `fossick` binary is taken from beside this one,
//! unless `FOSSICK_BENCH_BINARY` names another. `replay` and `shell-replay` take files of calls and trees, not a filter.

mod bench;
mod chart;
mod fuse;
mod host;
mod lab;
mod measure;
mod parity;
mod shims;
mod stress;

use anyhow::{Result, bail};

use lab::Lab;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [data, suite, rest @ ..] = &*args else { bail!("usage: DATA_DIR SUITE [FILTER]") };
    let lab = Lab::new(data.as_ref(), rest.first().cloned())?;
    match &**suite {
        "cold" => bench::cold::run(&lab),
        "no-literal" => bench::cold::no_literal(&lab),
        "macos-path" => bench::cold::macos_path(lab),
        "static" => bench::static_binary::run(&lab),
        "replay" => bench::replay::run(&lab, rest),
        "slow-mount" => bench::slow_io::slow_mount(&lab),
        "evicted" => bench::slow_io::evicted(&lab),
        "sandbox" => bench::sandbox::run(&lab),
        "inside-gvisor" => bench::sandbox::inside_gvisor(&lab),
        "wide" => bench::wide::run(&lab),
        "memory" => bench::memory::run(&lab),
        "warm" => bench::warm::run(&lab, false),
        "watch" => bench::warm::run(&lab, true),
        "selective" => bench::selective::run(&lab),
        "lookup" => bench::lookup::run(&lab),
        "shell" => bench::shell::run(&lab),
        "shell-replay" => bench::shell_replay::run(&lab, rest),
        "index" => bench::index::run(&lab),
        "read" => bench::read::run(&lab),
        "remote" => bench::remote::run(&lab),
        "documents" => bench::documents::run(&lab),
        "packages" => bench::packages::run(&lab),
        "chart" => chart::draw(&lab, "docs/speed.svg".as_ref()),
        "parity" => parity::run(&lab),
        "quick-parity" => parity::quick(&lab),
        "deadlines" => stress::deadlines::run(&lab),
        "scarcity" => stress::scarcity::run(&lab),
        "hunger" => stress::memory::run(&lab),
        "reads" => stress::reads::run(&lab),
        "worst-cases" => stress::worst_cases::run(&lab),
        "flood" => stress::flood::run(&lab),
        "odd-trees" => stress::odd_trees::run(&lab),
        "sharing" => stress::sharing::run(&lab),
        "freshness" => stress::freshness::run(&lab),
        "stored-index" => stress::stored_index::run(&lab),
        "index-watcher" => stress::index_watcher::run(&lab),
        "mapped-writes" => stress::freshness::mapped_writes(&lab),
        "gvisor" => stress::gvisor::run(&lab),
        "swap-links" => stress::gvisor::swap_links(&lab),
        _ => bail!("there is no suite {suite:?}"),
    }
}
