//! A long-lived engine. Each query is asked once, just after an edit that changes its answer.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fossick_search::{Case, Config, Engine, Glob, Grep};

use super::cold::{rg_glob, runs};
use super::printed;
use crate::lab::{Lab, Peer, cold_engine, command, output, sorted_lines};
use crate::measure::{at_least, at_most, geometric_mean, millis, own_megabytes, race};

const PER_KIND: usize = 3;

/// Each kind of search: whether it ignores case, and its patterns.
const KINDS: &[(&str, bool, [&str; PER_KIND])] = &[
    (
        "long identifier",
        false,
        ["ext4_mark_inode_dirty", "pci_enable_device_mem", "tcp_retransmit_skb"],
    ),
    ("constant", false, ["PM_RESUME", "GFP_HIGHUSER", "SOCK_RCU_FREE"]),
    ("type", false, ["struct vm_fault", "struct kiocb", "struct mnt_namespace"]),
    ("short identifier", false, ["kswapd", "dput", "vfork"]),
    ("three letters", false, ["bpf", "zfs", "oom"]),
    ("-i, long", true, ["request_threaded_irq", "copy_from_kernel_nofault", "hrtimer_forward_now"]),
    ("-i, short", true, ["livelock", "fixme:", "kasan"]),
    (
        "alternation",
        false,
        [
            "vmalloc_user|vmalloc_32",
            "down_killable|up_read_non_owner",
            "ERR_SYS|PME_TURN_OFF|CFG_BME_EVT",
        ],
    ),
    ("regex around a literal", false, [r"struct \w+_ops", r"struct \w+_driver", r"enum \w+_state"]),
    ("call", false, [r"kmem_cache_create\(", r"\bschedule_timeout\(", r"register_netdev\(.*\)"]),
    ("phrase", false, ["should never happen", "out of memory", "for backward compatibility"]),
    ("absent word", false, ["fossicking", "useEffectOnce", "getElementById"]),
];

/// A file in the corpus that is rewritten before each query, and removed at the end.
pub(super) struct Edited(PathBuf);

impl Edited {
    pub(super) fn new(kernel: &Path) -> Result<Self> {
        let edited = Self(kernel.join("kernel/fossick_bench.c"));
        edited.write("")?;
        Ok(edited)
    }

    pub(super) fn write(&self, line: &str) -> Result<()> {
        Ok(std::fs::write(&self.0, format!("{line}\n"))?)
    }
}

impl Drop for Edited {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

struct Query {
    kind: &'static str,
    pattern: &'static str,
    ignores_case: bool,
}

impl Query {
    /// A line that the pattern matches, unless the word is to stay absent.
    fn line(&self) -> String {
        if self.kind == "absent word" {
            return String::new();
        }
        self.pattern.replace(r"\w+", "x").replace(r"\b", " ").replace('\\', "")
    }

    fn run_rg(&self, lab: &Lab) -> Result<Vec<u8>> {
        let case = if self.ignores_case { "-i" } else { "-s" };
        output(&mut lab.rg(&lab.kernel, &["-n", case, self.pattern]))
    }
}

fn wanted_queries(lab: &Lab) -> Vec<Query> {
    let mut queries = Vec::new();
    for &(kind, ignores_case, patterns) in KINDS {
        if lab.wants(kind) {
            queries.extend(patterns.map(|pattern| Query { kind, pattern, ignores_case }));
        }
    }
    queries
}

/// The milliseconds that rg takes for each query.
fn time_rg(lab: &Lab, queries: &[Query]) -> Result<Vec<f64>> {
    queries.iter().map(|query| Ok(millis(|| query.run_rg(lab))?.0)).collect()
}

/// The milliseconds that fff takes for each query, by its own process's clock.
fn time_fff(lab: &Lab, queries: &[Query], edited: &Edited) -> Result<Vec<f64>> {
    let mut node = command("node", &lab.kernel, &[]);
    node.arg(Lab::peer_script("fff.mjs")).arg(lab.data.join("node"));
    let mut fff = Peer::start(node)?;
    let mut ask = |pattern: &str, ignores_case: bool| -> Result<f64> {
        let question = serde_json::json!([pattern, ignores_case]);
        Ok(serde_json::from_str(&fff.ask(&question.to_string())?)?)
    };
    ask("answered_once_it_has_its_index", false)?;
    let mut times = Vec::new();
    for query in queries {
        edited.write(&query.line())?;
        times.push(ask(query.pattern, query.ignores_case)?);
    }
    Ok(times)
}

/// The milliseconds that `engine` takes for each query. Its answers are checked against rg's.
fn time_ours(lab: &Lab, queries: &[Query], edited: &Edited, engine: &Engine) -> Result<Vec<f64>> {
    let mut times = Vec::new();
    for query in queries {
        let case = if query.ignores_case { Case::Insensitive } else { Case::Sensitive };
        let request = Grep { case, ..Grep::new(query.pattern) };
        edited.write(&query.line())?;
        let (time, found) = millis(|| Ok(engine.grep(&request)?))?;
        ensure!(
            sorted_lines(&printed(&found)) == sorted_lines(&query.run_rg(lab)?),
            "{}: the answers differ",
            query.pattern
        );
        times.push(time);
    }
    Ok(times)
}

pub(crate) fn run(lab: &Lab, watch: bool) -> Result<()> {
    let edited = Edited::new(&lab.kernel)?;
    let queries = wanted_queries(lab);
    // A watcher slows others' opening of files, so each peer is timed before any other starts.
    let rg_times = time_rg(lab, &queries)?;
    let [rg_glob_time] = race(15, [&mut runs(rg_glob(lab, "**/*.c"))])?;
    let fff_times = time_fff(lab, &queries, &edited)?;

    let engine = Engine::with_config(Config { watch, ..Config::new(&lab.kernel) })?;
    let cold = cold_engine(&lab.kernel)?;
    let scan = |engine: &Engine, pattern| Ok(engine.grep(&Grep::new(pattern)).map(drop)?);
    println!("{}", if watch { "With watch:" } else { "Default mode:" });

    let filling = || {
        engine.clear_cache();
        scan(&engine, "PM_SUSPEND")
    };
    // Clearing the cache also stops its indexer, for the cold engine's turn.
    let mut times = (Vec::new(), Vec::new());
    for _ in 0..9 {
        engine.clear_cache();
        times.0.push(millis(|| scan(&cold, "PM_SUSPEND"))?.0);
        times.1.push(millis(filling)?.0);
    }
    let median = |times| crate::measure::percentile(times, 50);
    at_most("a scan while filling ÷ a scan with no cache", median(times.1) / median(times.0), 1.1);
    at_most("seconds to fill", millis(|| Ok(engine.warm(None, None)?))?.0 / 1e3, 8.0);
    at_most("MB of cache", engine.cache_bytes() as f64 / 1e6, 100.0);

    let our_times = time_ours(lab, &queries, &edited, &engine)?;
    for first in (0..queries.len()).step_by(PER_KIND) {
        let kind = queries[first].kind;
        let [ours, rg, theirs] = [&our_times, &rg_times, &fff_times]
            .map(|times| geometric_mean(&times[first..first + PER_KIND]));
        println!(
            "{kind:24} {ours:6.1} ms | rg {rg:6.1} ms {:5.1}× | fff {theirs:6.1} ms {:5.1}×",
            rg / ours,
            theirs / ours
        );
    }
    let [to_rg, to_fff]: [Vec<f64>; 2] = [rg_times, fff_times]
        .map(|times| times.iter().zip(&our_times).map(|(theirs, ours)| theirs / ours).collect());
    at_least("rg ÷ ours, geometric mean", geometric_mean(&to_rg), if watch { 70.0 } else { 4.0 });
    println!("fff ÷ ours, geometric mean: {:.2}", geometric_mean(&to_fff));
    if watch {
        at_least("fff ÷ ours, worst query", to_fff.into_iter().fold(f64::MAX, f64::min), 1.0);
    }

    let no_literal = r"\w{6}\s+\w{6}\s+\w{6}\s+\w{6}\s+\w{6}";
    let [warm, unaided] =
        race(5, [&mut || scan(&engine, no_literal), &mut || scan(&cold, no_literal)])?;
    at_most("no literal, warm ÷ cold", warm / unaided, 1.0);
    let mut glob = || {
        edited.write("")?;
        Ok(engine.glob(&Glob::new("**/*.c")).map(drop)?)
    };
    let [ours] = race(15, [&mut glob])?;
    at_least(&format!("glob **/*.c, {ours:.1} ms; rg ÷ ours"), rg_glob_time / ours, 4.0);
    at_most("peak MB of the process", own_megabytes("VmHWM")?, 200.0);
    Ok(())
}
