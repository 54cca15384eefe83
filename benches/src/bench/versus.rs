//! A fresh process of ours against one of rg.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::lab::{Lab, output, sorted_lines};
use crate::measure::{millis, percentile};

/// A name, and the arguments that both programs take.
pub(super) type Query = (&'static str, &'static [&'static str]);

pub(super) fn grep_commands(lab: &Lab, dir: &Path, args: &[&str]) -> [Command; 2] {
    [lab.fossick(dir, &[&["grep"], args].concat()), lab.rg(dir, args)]
}

/// The peer's time ÷ ours, by [`median_times`].
pub(super) fn versus<T>(
    name: &str,
    rounds: usize,
    commands: [Command; 2],
    prepare: impl FnMut() -> Result<T>,
) -> Result<f64> {
    let [ours, peer] = median_times(name, rounds, commands, prepare)?;
    Ok(peer / ours)
}

/// Runs ours and rg in alternation, and prints and gives their median times. They must print the
/// same lines in every round.
///
/// `prepare` is called before each run, untimed. What it gives is kept until that run has ended.
pub(super) fn median_times<T>(
    name: &str,
    rounds: usize,
    mut commands: [Command; 2],
    mut prepare: impl FnMut() -> Result<T>,
) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..rounds {
        let mut answers = Vec::new();
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let _prepared = prepare()?;
            let (time, answer) = millis(|| output(command))?;
            times.push(time);
            answers.push(answer);
        }
        ensure!(!answers[0].is_empty(), "{name}: nothing was found");
        ensure!(
            sorted_lines(&answers[0]) == sorted_lines(&answers[1]),
            "{name}: the answers differ"
        );
    }
    let [ours, rg] = times.map(|times| percentile(times, 50));
    println!("{name:44} {ours:8.2} ms | peer {rg:8.2} ms {:5.2}×", rg / ours);
    Ok([ours, rg])
}

/// [`versus`] for each query that was asked for.
pub(super) fn scans(
    lab: &Lab,
    title: &str,
    dir: &Path,
    queries: &[Query],
    rounds: usize,
) -> Result<Vec<f64>> {
    let mut ratios = Vec::new();
    for (name, args) in queries {
        let name = format!("{title}, {name}");
        if lab.wants(&name) {
            ratios.push(versus(&name, rounds, grep_commands(lab, dir, args), || Ok(()))?);
        }
    }
    Ok(ratios)
}
