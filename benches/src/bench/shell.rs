//! The shims, as whole fresh processes beside the real programs.

use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fossick_shell::ShellCommand;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use serde_json::Value;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::cold::runs;
use super::selective::QUERIES;
use super::versus::versus;
use super::warm::Edited;
use crate::lab::{Lab, cold_engine, output, sorted_lines};
use crate::measure::{
    at_least, at_most, geometric_mean, mean_at_least, millis, peak_megabytes, percentile, race,
    wait_until_idle,
};
use crate::shims::Shims;

/// The commands whose share of time on the calling thread is measured, each with its target in percent.
const DENSE: [(&[&str], f64); 2] = [(&["rg", "-n", "return"], 6.0), (&["rg", "--files"], 8.0)];

/// Commands shaped like agents' real ones, which find something in both trees.
const SCANS: [&[&str]; 8] = [
    &["rg", "-n", "deadlock"],
    &["rg", "-il", "race condition"],
    &["rg", "-n", "-C2", r"retry_\w+|max_retries"],
    &["rg", "-n", "-g", "*.py", r"def \w+_cache"],
    &["grep", "-rnI", "deadlock", "."],
    &["grep", "-rilI", "race condition", "."],
    &["grep", "-rnI", "-C2", r"retry_\w\+\|max_retries", "."],
    &["grep", "-rnE", "--include=*.py", r"def \w+_cache", "."],
];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let shims = Shims::new(lab)?;
    if lab.wants("small") {
        let words = ["rg", "-n", "kernel", "README"];
        let commands = [shims.ours(&lab.kernel, &words), shims.real(&lab.kernel, &words)];
        at_least("rg ÷ ours", versus("one small file", 1001, commands, || Ok(()))?, 1.0);
    }
    if lab.wants("handed on") {
        for words in
            [&["grep", "-n", "kernel", "README"][..], &["rg", "--passthru", "kernel", "README"]]
        {
            let [ours, real] = race(
                1001,
                [
                    &mut runs(shims.ours(&lab.kernel, words)),
                    &mut runs(shims.real(&lab.kernel, words)),
                ],
            )?;
            at_most(
                &format!("{}, handed on: {ours:.2} ms, against {real:.2}; ms more", words[0]),
                ours - real,
                1.0,
            );
        }
    }
    if lab.wants("scans") {
        scans(lab, &shims)?;
    }
    if lab.wants("repeats") {
        bounded_repeats(lab, &shims)?;
    }
    if lab.wants("share") {
        callers_share(lab, &shims)?;
    }
    if lab.wants("watcher") {
        with_watcher(lab, &shims)?;
    }
    Ok(())
}

/// Whole trees, with no index.
fn scans(lab: &Lab, shims: &Shims) -> Result<()> {
    for (title, dir, rounds) in [("Django", &lab.django, 21), ("kernel", &lab.kernel, 5)] {
        let (mut to_rg, mut to_grep) = (Vec::new(), Vec::new());
        for words in SCANS {
            let name = format!("{title}, {}", words.join(" "));
            let commands = [shims.ours(dir, words), shims.real(dir, words)];
            let ratio = versus(&name, rounds, commands, || Ok(()))?;
            if words[0] == "rg" { &mut to_rg } else { &mut to_grep }.push(ratio);
        }
        mean_at_least(&format!("{title}, rg ÷ ours"), &to_rg, 1.5);
        mean_at_least(&format!("{title}, GNU grep ÷ ours"), &to_grep, 2.0);
    }
    Ok(())
}

fn bounded_repeats(lab: &Lab, shims: &Shims) -> Result<()> {
    let dir = lab.django.join("django/contrib/admin/static");
    for words in [
        &["rg", "-o", ".{0,500}a.{0,500}"][..],
        &["rg", "-i", r"\w{0,200}select.{0,2000}"],
        &["grep", "-roE", ".{0,500}a.{0,500}"],
        &["grep", "-rE", r"\w{0,900}select.{0,9000}"],
    ] {
        // With no real program, one that is handed on shows only our part.
        let mut ours = shims.ours(&dir, words);
        let (time, (megabytes, errors)) = millis(|| peak_megabytes(ours.env("PATH", shims.bin())))?;
        let outcome = if errors.is_empty() { "answered" } else { "handed on" };
        at_most(
            &format!("{}: {outcome} in {time:.0} ms; peak MB", words.join(" ")),
            megabytes,
            256.0,
        );
    }
    Ok(())
}

fn callers_share(lab: &Lab, shims: &Shims) -> Result<()> {
    tracing::subscriber::set_global_default(LockTimer)?;
    for (words, target) in DENSE {
        let shares = (0..11).map(|_| main_threads_share(shims.ours(&lab.kernel, words)));
        let share = percentile(shares.collect::<Result<_>>()?, 50);
        at_most(&format!("{}: the caller's percent of CPU time", words.join(" ")), share, target);

        let (engine, before) = (cold_engine(&lab.kernel)?, own_cpu_nanos());
        LOCKED_NANOS.store(0, Relaxed);
        ShellCommand::new(words).run(&engine, &mut std::io::sink(), &mut std::io::sink())?;
        let (locked, all) = (LOCKED_NANOS.load(Relaxed) as f64, own_cpu_nanos() - before);
        println!(
            "  the queue's lock is held for {:.1} ms, {:.1}% of CPU time",
            locked / 1e6,
            100.0 * locked / all
        );
    }
    Ok(())
}

/// The percent of a process's CPU time that its first thread takes, with its output read from a pipe.
fn main_threads_share(mut command: Command) -> Result<f64> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let (id, mut pipe) = (child.id(), child.stdout.take().context("no pipe")?);
    let mut buffer = vec![0; 64 << 10];
    while std::io::Read::read(&mut pipe, &mut buffer)? > 0 {}
    // Until it is reaped, the thread's figures can still be read.
    waitid(WaitId::Pid(Pid::from_child(&child)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)?;
    let stats = std::fs::read_to_string(format!("/proc/{id}/task/{id}/schedstat"))?;
    let thread_nanos: f64 = stats.split(' ').next().context("no figure")?.parse()?;
    let before = cpu_nanos(libc::RUSAGE_CHILDREN);
    child.wait()?;
    Ok(100.0 * thread_nanos / (cpu_nanos(libc::RUSAGE_CHILDREN) - before))
}

fn own_cpu_nanos() -> f64 {
    cpu_nanos(libc::RUSAGE_SELF)
}

#[expect(unsafe_code, reason = "rustix has no getrusage")]
fn cpu_nanos(whose: libc::c_int) -> f64 {
    // SAFETY: `rusage` is plain numbers, and the call writes only to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(whose, &raw mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 * 1e9 + time.tv_usec as f64 * 1e3)
        .sum()
}

static LOCKED_NANOS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static LOCKED_AT: std::cell::Cell<Instant> = std::cell::Cell::new(Instant::now());
}

/// Adds up the time in the engine's `queue` spans, which last as long as a call's lock is held.
struct LockTimer;

impl Subscriber for LockTimer {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.name() == "queue"
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn enter(&self, _: &Id) {
        LOCKED_AT.set(Instant::now());
    }

    fn exit(&self, _: &Id) {
        LOCKED_NANOS.fetch_add(LOCKED_AT.get().elapsed().as_nanos() as u64, Relaxed);
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}
}

/// The selective queries, each asked once, just after an edit that changes its answer.
fn with_watcher(lab: &Lab, shims: &Shims) -> Result<()> {
    let edited = Edited::new(&lab.kernel)?;
    // The watcher slows rg's opening of each file, so rg is timed before it starts.
    let mut by_rg = Vec::new();
    for (pattern, more, line) in QUERIES {
        let words = rg_words(pattern, &serde_json::from_str(more)?);
        edited.write(line)?;
        let (time, expected) = millis(|| output(&mut shims.real(&lab.kernel, &words)))?;
        by_rg.push((line, words, time, expected));
    }
    let watcher = shims.watch(&lab.kernel)?;
    wait_until_idle(watcher.0.id())?;
    let mut times = [Vec::new(), Vec::new()];
    for (line, words, rg, expected) in by_rg {
        edited.write(line)?;
        let (ours, found) = millis(|| output(&mut shims.ours(&lab.kernel, &words)))?;
        ensure!(sorted_lines(&found) == sorted_lines(&expected), "{words:?}: the answers differ");
        println!("{ours:6.2} ms | rg {rg:4.0} ms | {}", words[2..].join(" "));
        times[0].push(ours);
        times[1].push(rg);
    }
    let [ours, rg] = times.map(|times| geometric_mean(&times));
    at_least(
        &format!("with the watcher: {ours:.2} ms | rg {rg:.0} ms; rg ÷ ours"),
        rg / ours,
        60.0,
    );
    Ok(())
}

fn rg_words(pattern: &str, more: &Value) -> Vec<String> {
    let mut words = vec!["rg".to_owned(), "-n".to_owned()];
    if more["-i"] == true {
        words.push("-i".into());
    }
    for flag in ["glob", "type"] {
        words.extend(more[flag].as_str().map(|value| format!("--{flag}={value}")));
    }
    words.push(pattern.to_owned());
    words
}
