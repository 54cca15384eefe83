//! Timing, and printing figures beside their targets.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::lab::command;

pub(crate) type Contender<'a> = &'a mut dyn FnMut() -> Result<()>;

pub(crate) fn millis<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    let value = work()?;
    Ok((start.elapsed().as_secs_f64() * 1e3, value))
}

/// Runs the contenders in alternation, and gives the median time of each.
pub(crate) fn race<const N: usize>(
    rounds: usize,
    mut contenders: [Contender<'_>; N],
) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            times.push(millis(contender)?.0);
        }
    }
    Ok(times.map(|times| percentile(times, 50)))
}

pub(crate) fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) * percent).div_ceil(100)]
}

pub(crate) fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// A field of a process's status, such as `VmHWM` in kB, or `Threads`.
fn status_of(process: u32, field: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    Ok(line.and_then(|line| line.split_whitespace().next()).context("no such field")?.parse()?)
}

pub(crate) fn megabytes_of(process: u32, field: &str) -> Result<f64> {
    Ok(status_of(process, field)? * 1024.0 / 1e6)
}

pub(crate) fn own_status(field: &str) -> Result<f64> {
    status_of(std::process::id(), field)
}

pub(crate) fn own_megabytes(field: &str) -> Result<f64> {
    megabytes_of(std::process::id(), field)
}

/// Returns once a process has used next to no processor time for a while.
pub(crate) fn wait_until_idle(process: u32) -> Result<()> {
    let ticks = || -> Result<u64> {
        let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
        let fields: Vec<_> = stat.rsplit_once(')').context("no name")?.1.split(' ').collect();
        // The time in user mode, and in the kernel.
        Ok(fields[12].parse::<u64>()? + fields[13].parse::<u64>()?)
    };
    loop {
        let before = ticks()?;
        std::thread::sleep(Duration::from_millis(500));
        if ticks()? <= before + 1 {
            return Ok(());
        }
    }
}

/// The peak resident memory of `inner` in MB, by GNU time, and what it printed on stderr.
pub(crate) fn peak_megabytes(inner: &Command) -> Result<(f64, String)> {
    let mut timed = command(
        "/usr/bin/time",
        inner.get_current_dir().context("no directory")?,
        &["-q", "-f", "\n%M"],
    );
    timed.arg(inner.get_program()).args(inner.get_args());
    timed.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    // The output is read from a pipe, since grep stops at its first match if it goes to /dev/null.
    timed.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = timed.spawn().context("GNU time is needed")?;
    let mut stdout = child.stdout.take().context("no pipe")?;
    std::thread::spawn(move || std::io::copy(&mut stdout, &mut std::io::sink()));
    let errors = String::from_utf8(child.wait_with_output()?.stderr)?;
    let (errors, kilobytes) = errors.trim_end().rsplit_once('\n').context("no figure")?;
    Ok((kilobytes.parse::<f64>()? * 1024.0 / 1e6, errors.to_owned()))
}

pub(crate) fn at_least(name: &str, value: f64, target: f64) {
    println!(
        "{name}: {value:.2} (target ≥ {target}){}",
        if value >= target { "" } else { "  MISSED" }
    );
}

/// [`at_least`] for the geometric mean of `ratios`, unless a filter has left none.
pub(crate) fn mean_at_least(name: &str, ratios: &[f64], target: f64) {
    if !ratios.is_empty() {
        at_least(&format!("{name}, geometric mean"), geometric_mean(ratios), target);
    }
}

pub(crate) fn at_most(name: &str, value: f64, target: f64) {
    println!(
        "{name}: {value:.2} (target ≤ {target}){}",
        if value <= target { "" } else { "  MISSED" }
    );
}
