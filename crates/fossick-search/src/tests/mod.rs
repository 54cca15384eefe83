//! Tests of the whole engine. They live in the crate because many need its hooks.

#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod cache;
mod cache_limit;
#[cfg(not(feature = "windows-path"))]
mod cache_machine;
mod deadlines;
mod definitions;
mod directories;
mod documents;
mod git_oracle;
mod globs;
mod hiding;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod index;
mod layers;
mod limits;
mod modes;
mod odd_trees;
mod options;
mod policy;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod regexes;
mod scarcity;
mod search_oracle;
#[cfg(not(feature = "windows-path"))]
mod stored;
mod text;
mod tree;
mod walk_oracle;
#[cfg(all(target_os = "linux", not(feature = "portable")))]
mod watch;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for more.
pub(crate) fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    let rng_seed = RngSeed::Fixed(0xF055);
    Config { cases, rng_seed, failure_persistence: None, ..Config::default() }
}
