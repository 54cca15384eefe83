//! `fossick-benches DATA_DIR SUITE [FILTER]`: run by `just bench`, `just parity` and `just stress`.
//!
//! `DATA_DIR` is what `setup.sh` filled. The `fossick` binary is taken from beside this one.

mod bench;
mod lab;
mod measure;
mod parity;
mod stress;

use anyhow::{Result, bail};

use lab::Lab;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [data, suite, filter @ ..] = &*args else { bail!("usage: DATA_DIR SUITE [FILTER]") };
    let lab = Lab::new(data.as_ref(), filter.first().cloned())?;
    match &**suite {
        "cold" => bench::cold::run(&lab),
        "memory" => bench::memory::run(&lab),
        "warm" => bench::warm::run(&lab, false),
        "watch" => bench::warm::run(&lab, true),
        "read" => bench::read::run(&lab),
        "documents" => bench::documents::run(&lab),
        "packages" => bench::packages::run(&lab),
        "parity" => parity::run(&lab),
        "quick-parity" => parity::quick(&lab),
        "deadlines" => stress::deadlines::run(&lab),
        "scarcity" => stress::scarcity::run(&lab),
        "hunger" => stress::memory::run(&lab),
        "reads" => stress::reads::run(&lab),
        "odd-trees" => stress::odd_trees::run(&lab),
        "sharing" => stress::sharing::run(&lab),
        "freshness" => stress::freshness::run(&lab),
        "mapped-writes" => stress::freshness::mapped_writes(&lab),
        "gvisor" => stress::gvisor::run(&lab),
        "swap-links" => stress::gvisor::swap_links(&lab),
        _ => bail!("there is no suite {suite:?}"),
    }
}
