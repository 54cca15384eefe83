//! Agents' real greps and globs: through `fossick mcp` against spawning rg, and through the
//! packages against the library.
//!
//! Each line of a file of calls is an object with `tool` and `args`. A pass makes each call once,
//! on a newly started host, so that no call gains from an earlier run of itself.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::rg_call::RgCall;
use crate::chart::{Row, record};
use crate::host::{Host, Way};
use crate::lab::Lab;
use crate::measure::{at_least, at_most, geometric_mean, percentile};

const PASSES: usize = 5;
const WORST_SHOWN: usize = 8;

struct Call {
    tool: String,
    arguments: Value,
    /// The answer, which has been checked against rg's.
    text: String,
    rg: RgCall,
    rg_times: Vec<f64>,
    /// For each way, the time in each pass.
    times: Vec<Vec<f64>>,
}

impl Call {
    fn median(&self, way: usize) -> f64 {
        percentile(self.times[way].clone(), 50)
    }

    fn rg_median(&self) -> f64 {
        percentile(self.rg_times.clone(), 50)
    }

    fn ratio(&self) -> f64 {
        self.rg_median() / self.median(MCP)
    }
}

/// The first two ways are always there.
const WAYS: [Way; 4] = [Way::Mcp, Way::Rust, Way::Node, Way::Python];
const MCP: usize = 0;
const RUST: usize = 1;

/// `pairs` has a file of calls and then its tree, any number of times.
pub(crate) fn run(lab: &Lab, pairs: &[String]) -> Result<()> {
    let (pairs, rest) = pairs.as_chunks();
    ensure!(!pairs.is_empty() && rest.is_empty(), "usage: replay CALLS TREE [CALLS TREE]...");
    let ways = Way::installed(lab, &WAYS);
    let (mut all, mut left_out) = (Vec::new(), BTreeMap::new());
    for [file, tree] in pairs {
        let tree = Path::new(tree).canonicalize().context(tree.clone())?;
        let mut calls = load(lab, file, &tree, &mut left_out)?;
        time(lab, &tree, &ways, &mut calls)?;
        let ratios: Vec<_> = calls.iter().map(Call::ratio).collect();
        println!("{file}: {} calls, rg ÷ ours {:.2}", calls.len(), geometric_mean(&ratios));
        all.append(&mut calls);
    }
    for (why, count) in left_out {
        println!("left out: {count} {why}");
    }
    ensure!(!all.is_empty(), "no call is left");
    all.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    if let Some(worst) = all.iter().find(|call| call.tool == "grep") {
        let [ours, rg] = print_ratios(&all, "grep", 10.0);
        at_least("grep, rg ÷ ours, worst call", worst.ratio(), 2.5);
        record(lab, Row::RealGreps, &[("fossick", ours), ("spawning rg", rg)])?;
    }
    if all.iter().any(|call| call.tool == "glob") {
        print_ratios(&all, "glob", 12.0);
    }

    let mean = |way| all.iter().map(|call| call.median(way)).sum::<f64>() / all.len() as f64;
    let rust = mean(RUST);
    println!("the mean call: Rust {rust:.3} ms | MCP {:.3} ms", mean(MCP));
    for (index, way) in ways.iter().enumerate().skip(RUST + 1) {
        let allowed = (rust * 10.0).round().max(10.0) / 100.0;
        at_most(&format!("{way:?}, ms more than Rust"), mean(index) - rust, allowed);
    }
    Ok(())
}

/// The calls in `file` that both sides answer alike. The others are counted in `left_out`.
fn load(
    lab: &Lab,
    file: &str,
    tree: &Path,
    left_out: &mut BTreeMap<&str, usize>,
) -> Result<Vec<Call>> {
    let (mut calls, mut seen) = (Vec::new(), HashSet::new());
    let mut leave_out = |why| *left_out.entry(why).or_default() += 1;
    for line in std::fs::read_to_string(file).context(file.to_owned())?.lines() {
        let call: Value = serde_json::from_str(line)?;
        let (tool, arguments) = (call["tool"].as_str().context("no tool")?, &call["args"]);
        if !matches!(tool, "grep" | "glob") {
            leave_out("of other tools");
            continue;
        }
        if !seen.insert(format!("{tool}{arguments}")) {
            leave_out("that repeat an earlier call");
            continue;
        }
        let ours = lab.call_as_json(tree, tool, arguments)?;
        if ours["is_error"] == true {
            leave_out("that our tools refuse");
            continue;
        }
        let Ok(rg) = RgCall::new(tree, tool, arguments) else {
            leave_out("with an argument that is not translated for rg");
            continue;
        };
        rg.check(lab, &ours["data"]).with_context(|| format!("{tool} {arguments}"))?;
        calls.push(Call {
            tool: tool.to_owned(),
            arguments: arguments.clone(),
            text: ours["text"].as_str().context("no text")?.to_owned(),
            rg,
            rg_times: Vec::new(),
            times: vec![Vec::new(); WAYS.len()],
        });
    }
    Ok(calls)
}

fn time(lab: &Lab, tree: &Path, ways: &[Way], calls: &mut [Call]) -> Result<()> {
    for _ in 0..PASSES {
        for (index, &way) in ways.iter().enumerate() {
            let mut host = Host::start(lab, way, tree, None)?;
            for call in &mut *calls {
                let (time, text) = host.call(&call.tool, &call.arguments)?;
                ensure!(text == call.text, "{way:?}, {}: another answer: {text}", call.arguments);
                call.times[index].push(time);
            }
        }
        for call in &mut *calls {
            call.rg_times.push(call.rg.time(lab)?);
        }
    }
    Ok(())
}

/// Prints the figures of one tool's calls, and gives our mean time and rg's. `all` has the worst first.
fn print_ratios(all: &[Call], tool: &str, target: f64) -> [f64; 2] {
    let calls: Vec<_> = all.iter().filter(|call| call.tool == tool).collect();
    for call in calls.iter().take(WORST_SHOWN) {
        let (ours, rg) = (call.median(MCP), call.rg_median());
        println!("{:5.2}× {ours:6.2} ms | rg {rg:6.2} ms | {tool} {}", rg / ours, call.arguments);
    }
    let ours: Vec<_> = calls.iter().map(|call| call.median(MCP)).collect();
    let rg: Vec<_> = calls.iter().map(|call| call.rg_median()).collect();
    let (ours, rg) = (geometric_mean(&ours), geometric_mean(&rg));
    let name =
        format!("{} {tool}s, {ours:.3} ms | rg {rg:.3} ms; rg ÷ ours, geometric mean", calls.len());
    at_least(&name, rg / ours, target);
    [ours, rg]
}
