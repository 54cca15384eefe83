//! Every tool, with every extra on, against the inputs of `worst_inputs`: is each call on time, is
//! its time linear, and do 32 at once fit in memory?

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use fossick::{CallOptions, Catalog, Config, Engine, ToolResult, Tools};
use serde_json::json;

use super::worst_inputs::{self, Input, ToolCall};
use crate::lab::Lab;
use crate::measure::{at_most, millis, own_megabytes};

const AT_ONCE: usize = 32;
const DEADLINES_MS: [u64; 3] = [2, 20, 100];
/// Long enough for each of the calls that run at once to have asked for its memory.
const SHARED_DEADLINE_MS: u64 = 400;
/// A call that is quicker than this shows noise, and not how its time grows.
const MIN_COMPARED_MS: f64 = 5.0;

/// The worst of a figure so far, and the call that gave it.
#[derive(Default)]
struct Worst {
    value: f64,
    call: String,
}

impl Worst {
    fn add(&mut self, value: f64, input: &str, (tool, arguments): &ToolCall) {
        if value > self.value {
            *self = Self { value, call: format!("{input}, {tool} {:.90}", arguments.to_string()) };
        }
    }

    fn merge(&mut self, other: Self) {
        if other.value > self.value {
            *self = other;
        }
    }
}

#[derive(Default)]
struct Figures {
    /// The longest time of a call with no deadline, in ms.
    time: Worst,
    /// The time at ten times the size, over the time at one.
    growth: Worst,
    /// How late a call was, in ms: alone, and as one of 32.
    late: Worst,
    late_at_once: Worst,
}

pub(crate) fn run(lab: &Lab) -> Result<()> {
    // One engine serves them all, so that what the allocator keeps adds up.
    let (mut all, root) = (Figures::default(), lab.scratch()?);
    let tools = tools(root.path())?;
    for input in worst_inputs::all().iter().filter(|input| lab.wants(&input.name)) {
        let Figures { time, growth, late, late_at_once } = measure(lab, &tools, input)?;
        println!(
            "{:20} {:5.0} ms, growth {:4.1}, late {:3.0} ms, among {AT_ONCE} {:3.0} ms, peak so far {:3.0} MB",
            input.name,
            time.value,
            growth.value,
            late.value,
            late_at_once.value,
            own_megabytes("VmHWM")?
        );
        all.time.merge(time);
        all.growth.merge(growth);
        all.late.merge(late);
        all.late_at_once.merge(late_at_once);
    }
    println!("the longest call, {:.0} ms: {}", all.time.value, all.time.call);
    // A quadratic call would take a hundred times as long. Caches and sorting make a linear one over ten.
    at_most(&format!("growth ({})", all.growth.call), all.growth.value, 25.0);
    at_most(&format!("ms late ({})", all.late.call), all.late.value, 50.0);
    let Worst { value, call } = all.late_at_once;
    at_most(&format!("ms late among {AT_ONCE} ({call})"), value, 50.0);
    at_most("peak MB", own_megabytes("VmHWM")?, 512.0);
    Ok(())
}

fn measure(lab: &Lab, tools: &Tools, input: &Input) -> Result<Figures> {
    let (mut figures, name, root) = (Figures::default(), &input.name, tools.engine().root());
    let (mut calls, mut times) = (Vec::new(), Vec::new());
    // With no cache, no call gains from an earlier one.
    tools.engine().set_cache_limit(0);
    for scale in [1, 10] {
        fs::remove_dir_all(root)?;
        fs::create_dir(root)?;
        calls = (input.write)(lab, root, scale)?;
        let (tool, arguments) = &calls[0];
        let first = tools.call(tool, arguments);
        ensure!(!first.is_error, "{name} cannot be used: {}", first.text);
        for call in &calls {
            times.push(best_time(tools, call)?);
            for deadline in DEADLINES_MS {
                figures.late.add(lateness(tools, call, deadline)?, name, call);
            }
        }
    }
    tools.engine().set_cache_limit(Config::new("").cache_bytes);
    let (small, large) = times.split_at(calls.len());
    for (index, call) in calls.iter().enumerate() {
        figures.time.add(large[index], name, call);
        figures.growth.add(large[index] / small[index].max(MIN_COMPARED_MS), name, call);
        figures.late_at_once.add(lateness_at_once(tools, call)?, name, call);
    }
    Ok(figures)
}

fn tools(root: &Path) -> Result<Tools> {
    let catalog = Catalog::default();
    let listed = (0..1000).map(|it| json!({"name": format!("list_tides_{it}")})).collect();
    catalog.set_server("sea", serde_json::from_value(serde_json::Value::Array(listed))?);
    Ok(Tools::new(Engine::new(root)?).with_catalog(catalog, |_, _, _| ToolResult::text("")))
}

/// The better of two times with the default deadline, which the call must not need.
fn best_time(tools: &Tools, (tool, arguments): &ToolCall) -> Result<f64> {
    let mut best = f64::MAX;
    for _ in 0..2 {
        let (time, result) = millis(|| Ok(tools.call(tool, arguments)))?;
        let data = json!(result.data);
        let has_failed =
            data["end"] == "timeout" || data["error"] == "timeout" || data["error"] == "internal";
        ensure!(!has_failed, "{tool} {:.200}: {:.200}", arguments.to_string(), result.text);
        best = best.min(time);
    }
    Ok(best)
}

fn lateness(tools: &Tools, (tool, arguments): &ToolCall, deadline_ms: u64) -> Result<f64> {
    let timeout = Some(Duration::from_millis(deadline_ms));
    let options = CallOptions { timeout, ..CallOptions::default() };
    Ok(millis(|| Ok(tools.call_with(tool, arguments, &options)))?.0 - deadline_ms as f64)
}

fn lateness_at_once(tools: &Tools, call: &ToolCall) -> Result<f64> {
    std::thread::scope(|scope| {
        let calls =
            [(); AT_ONCE].map(|()| scope.spawn(|| lateness(tools, call, SHARED_DEADLINE_MS)));
        let mut worst = 0.0_f64;
        for call in calls {
            worst = worst.max(call.join().expect("a call does not panic")?);
        }
        Ok(worst)
    })
}
