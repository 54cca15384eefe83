//! Searches with few matches, shaped like agents' real ones, through MCP and from a fresh process.
//! Each is asked once, just after an edit that changes its answer.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::rg_call::RgCall;
use super::slow_io::Evictor;
use super::tgrep::Tgrep;
use super::warm::Edited;
use crate::chart::{Row, record};
use crate::host::Host;
use crate::lab::{Lab, output};
use crate::measure::{at_least, geometric_mean, millis};

/// Large enough that every answer is whole.
const BUDGET: [&str; 4] = ["--max-tokens", "1000000", "--max-chars", "1000000"];
const MAX_LINES: usize = 2000;

/// A pattern, further arguments, and a line that it matches. The second half are alternations.
pub(super) const QUERIES: [(&str, &str, &str); 24] = [
    ("ext4_journal_start_reserved", "{}", "ext4_journal_start_reserved"),
    (r"tcp_send_probe0\(", "{}", "tcp_send_probe0("),
    ("FOLL_LONGTERM", "{}", "FOLL_LONGTERM"),
    ("struct io_ring_ctx", "{}", "struct io_ring_ctx"),
    ("static.*shrink_page_list", "{}", "static int shrink_page_list"),
    (r"nr_dirtied\s*=", "{}", "nr_dirtied = 0"),
    ("thundering herd", r#"{"-i":true}"#, "Thundering Herd"),
    (r"\.fallocate\b", r#"{"glob":"*.c"}"#, ".fallocate"),
    ("mem_cgroup.*oom_group", "{}", "mem_cgroup_get_oom_group"),
    ("lockdep_assert_irqs_enabled", r#"{"type":"c"}"#, "lockdep_assert_irqs_enabled"),
    ("[Ww]atchdog_thresh", "{}", "Watchdog_thresh"),
    ("unable to mount root", r#"{"-i":true}"#, "Unable to mount root"),
    ("wake_up_new_task|sched_post_fork", "{}", "sched_post_fork"),
    (r"do_mmap\(|vm_mmap_pgoff\(|ksys_mmap_pgoff\(", "{}", "do_mmap("),
    ("TCP_FASTOPEN_CONNECT|TCP_NOTSENT_LOWAT|TCP_REPAIR_WINDOW", "{}", "TCP_REPAIR_WINDOW"),
    ("struct readahead_control|struct folio_batch", "{}", "struct folio_batch"),
    ("int.*vfs_truncate|vfs_truncate.*path", "{}", "int vfs_truncate"),
    ("rcu_barrier_tasks|synchronize_rcu_tasks|call_rcu_tasks", "{}", "call_rcu_tasks"),
    ("hung_task_timeout|khungtaskd|hung.*detector", r#"{"-i":true}"#, "khungtaskd"),
    (r"pidfd_open|pidfd_getfd|pidfd_send_signal\b", r#"{"glob":"**/*.c"}"#, "pidfd_open"),
    ("userfaultfd_ctx|uffd_wp|UFFDIO_COPY", "{}", "uffd_wp"),
    (r"nr_requests\s*(==|!=)|queue_depth\s*==", "{}", "nr_requests == 1"),
    (
        "blk_mq_freeze_queue|blk_mq_quiesce_queue|blk_freeze_queue_start|blk_mq_unfreeze_queue",
        "{}",
        "blk_mq_freeze_queue",
    ),
    ("useEffect|componentDidMount|getStaticProps", "{}", "useEffect"),
];

/// A query, with the file that is edited for it.
struct Query<'a> {
    lab: &'a Lab,
    arguments: Value,
    line: &'static str,
    edited: &'a Edited,
}

impl Query<'_> {
    fn time_rg(&self, prepare: &dyn Fn() -> Result<()>) -> Result<f64> {
        let rg = RgCall::new(&self.lab.kernel, "grep", &self.arguments)?;
        prepare()?;
        rg.time(self.lab)
    }

    /// Edits the file, and times `call`. Checks the answer against one with no index, and that
    /// against rg's.
    fn time(
        &self,
        prepare: &dyn Fn() -> Result<()>,
        call: impl FnOnce(&Value) -> Result<(f64, String)>,
    ) -> Result<f64> {
        let (lab, arguments) = (self.lab, &self.arguments);
        self.edited.write(self.line)?;
        prepare()?;
        let (ours, text) = call(arguments)?;

        let rg = RgCall::new(&lab.kernel, "grep", arguments)?;
        let mut cold =
            lab.fossick(&lab.kernel, &["call", "--json", "grep", &arguments.to_string()]);
        let cold: Value = serde_json::from_slice(&output(cold.args(BUDGET))?)?;
        ensure!(cold["text"] == text, "{arguments}: the answers differ");
        ensure!(cold["data"]["end"] == "complete", "{arguments}: the answer is cut");
        rg.check(lab, &cold["data"]).with_context(|| arguments.to_string())?;
        self.edited.write("")?;
        Ok(ours)
    }
}

fn queries<'a>(lab: &'a Lab, edited: &'a Edited) -> Result<Vec<Query<'a>>> {
    let mut queries = Vec::new();
    for (pattern, more, line) in QUERIES {
        let mut arguments: Value = serde_json::from_str(more)?;
        arguments["pattern"] = pattern.into();
        arguments["output_mode"] = "content".into();
        arguments["head_limit"] = MAX_LINES.into();
        queries.push(Query { lab, arguments, line, edited });
    }
    Ok(queries)
}

fn mean_of_rg<'a>(
    queries: impl Iterator<Item = &'a Query<'a>>,
    prepare: &dyn Fn() -> Result<()>,
) -> Result<f64> {
    Ok(geometric_mean(&queries.map(|query| query.time_rg(prepare)).collect::<Result<Vec<_>>>()?))
}

/// Prints and gives the mean of our `times`.
fn print_row(name: &str, times: &[f64], rg: f64, target: f64) -> f64 {
    let (ours, worst) = (geometric_mean(times), times.iter().copied().fold(0.0, f64::max));
    let name = format!("{name}: {ours:.2} ms, at worst {worst:.1} | rg {rg:.0} ms; rg ÷ ours");
    at_least(&name, rg / ours, target);
    ours
}

/// A server that has searched `root`, and has finished its work in the background.
pub(super) fn settled_server(
    lab: &Lab,
    root: &Path,
    flags: &[&str],
    cache: Option<&Path>,
) -> Result<Host> {
    let mut mcp = lab.fossick(root, &[&["mcp"], flags, &BUDGET].concat());
    if let Some(cache) = cache {
        mcp.env("XDG_CACHE_HOME", cache);
    }
    let mut server = Host::mcp(mcp)?;
    for pattern in ["PM_SUSPEND_MEM", "an_absent_name", "kthread_park"] {
        server.call("grep", &json!({"pattern": pattern}))?;
        server.wait_until_idle()?;
    }
    Ok(server)
}

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let edited = Edited::new(&lab.kernel)?;
    let queries = queries(lab, &edited)?;
    // A watcher slows rg's opening of each file, so rg is timed before any has started.
    let rg = mean_of_rg(queries.iter(), &|| Ok(()))?;
    if lab.wants("watch") {
        watch(lab, &queries, rg)?;
    }
    if lab.wants("default") {
        let mut server = settled_server(lab, &lab.kernel, &[], None)?;
        let times =
            queries.iter().map(|query| query.time(&|| Ok(()), |it| server.call("grep", it)));
        let ours = print_row("default", &times.collect::<Result<Vec<_>>>()?, rg, 6.0);
        record(lab, Row::Warm, &[("fossick", ours), ("rg", rg)])?;
    }
    if lab.wants("stored") {
        fresh_process(lab, &queries, rg)?;
    }
    Ok(())
}

fn watch(lab: &Lab, queries: &[Query<'_>], rg: f64) -> Result<()> {
    let mut server = settled_server(lab, &lab.kernel, &["--watch"], None)?;
    let mut times = Vec::new();
    for query in queries {
        let ours = query.time(&|| Ok(()), |arguments| server.call("grep", arguments))?;
        println!("{ours:6.2} ms | {}", query.arguments["pattern"]);
        times.push(ours);
    }
    let ours = print_row("watch", &times, rg, 150.0);
    drop(server);

    // tgrep is the closest peer, so the chart has no row without it.
    if let Some(mut tgrep) = Tgrep::start(lab)? {
        let times = queries.iter().map(|query| tgrep.time(&query.arguments));
        let theirs = geometric_mean(&times.collect::<Result<Vec<_>>>()?);
        at_least(&format!("tgrep's server {theirs:.1} ms; theirs ÷ ours"), theirs / ours, 2.0);
        let name = std::mem::take(&mut tgrep.version);
        drop(tgrep);
        record(lab, Row::Watch, &[("fossick", ours), (&name, theirs), ("rg", rg)])?;
    }

    let mut server = settled_server(lab, &lab.kernel, &["--watch"], None)?;
    let mut times = Vec::new();
    for (query, parent) in queries.iter().zip(["", "drivers", "include/linux"].iter().cycle()) {
        let _made = tempfile::tempdir_in(lab.kernel.join(parent))?;
        times.push(query.time(&|| Ok(()), |arguments| server.call("grep", arguments))?);
    }
    print_row("watch, just after a mkdir", &times, rg, 100.0);
    Ok(())
}

fn fresh_process(lab: &Lab, queries: &[Query<'_>], rg: f64) -> Result<()> {
    /// Evicting the tree and reading it again takes seconds, so fewer queries are timed that way.
    const EVICTED_STEP: usize = 6;
    let cache = lab.scratch()?;
    let fossick = |args: &[&str]| {
        let mut command = lab.fossick(&lab.kernel, args);
        command.env("XDG_CACHE_HOME", cache.path());
        command
    };
    output(&mut fossick(&["index"]))?;
    let call = |arguments: &Value| {
        let mut call = fossick(&["call", "grep", &arguments.to_string()]);
        let (time, printed) = millis(|| output(call.args(BUDGET)))?;
        Ok((time, String::from_utf8(printed)?.strip_suffix('\n').context("no text")?.to_owned()))
    };
    let times = queries.iter().map(|query| query.time(&|| Ok(()), call));
    print_row("a fresh process with a stored index", &times.collect::<Result<Vec<_>>>()?, rg, 4.0);

    let evictor = Evictor::new(&[&lab.kernel, cache.path()])?;
    let rg = mean_of_rg(queries.iter().step_by(EVICTED_STEP), &|| evictor.evict())?;
    let times = queries.iter().step_by(EVICTED_STEP).map(|it| it.time(&|| evictor.evict(), call));
    print_row(
        "the same, with the tree and the index evicted",
        &times.collect::<Result<Vec<_>>>()?,
        rg,
        10.0,
    );
    Ok(())
}
