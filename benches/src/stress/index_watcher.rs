//! `fossick index --watch` under strain: many commands at once while files change, and a watcher that is
//! stopped or killed. Each command must find the word that was written just before it.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, kill_process};

use crate::lab::{Lab, command, output};
use crate::measure::{at_most, millis, percentile};
use crate::shims::{Shims, Watcher};

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let (shims, scratch) = (Shims::new(lab)?, lab.scratch()?);
    let tree = scratch.path().join("django");
    output(command("cp", scratch.path(), &["-r"]).arg(&lab.django).arg(&tree))?;

    let mut watcher = shims.watch(&tree)?;
    for commands_at_once in [64, 2] {
        let checked = under_churn(&shims, &tree, commands_at_once, || {
            thread::sleep(Duration::from_secs(20));
            Ok(())
        })?;
        println!("{checked} commands, {commands_at_once} at once under churn, all right");
    }
    ensure!(watcher.0.try_wait()?.is_none(), "the watcher has ended");
    stopped(&shims, &tree, watcher)?;

    let checked = under_churn(&shims, &tree, 2, || {
        for _ in 0..8 {
            let _killed_on_drop = shims.watch(&tree)?;
            thread::sleep(Duration::from_millis(fastrand::u64(100..600)));
        }
        Ok(())
    })?;
    println!("{checked} commands while the watcher was killed and started again, all right");
    Ok(())
}

/// Runs commands on `threads` for as long as `meanwhile` takes, and says how many that was.
fn under_churn(
    shims: &Shims,
    tree: &Path,
    threads: usize,
    meanwhile: impl FnOnce() -> Result<()>,
) -> Result<usize> {
    static NEXT_WORD: AtomicUsize = AtomicUsize::new(0);
    let (is_done, first) = (AtomicBool::new(false), NEXT_WORD.load(Relaxed));
    thread::scope(|scope| {
        let search = |slot: usize| {
            while !is_done.load(Relaxed) {
                change_and_find(shims, tree, slot, NEXT_WORD.fetch_add(1, Relaxed))?;
            }
            Ok::<_, anyhow::Error>(())
        };
        let searchers: Vec<_> =
            (0..threads).map(|slot| scope.spawn(move || search(slot))).collect();
        let outcome = meanwhile();
        is_done.store(true, Relaxed);
        searchers
            .into_iter()
            .try_for_each(|searcher| searcher.join().expect("a search does not panic"))?;
        outcome
    })?;
    Ok(NEXT_WORD.load(Relaxed) - first)
}

/// Puts a new word in a file, in one of the ways that editors and tools do, and searches for it.
fn change_and_find(shims: &Shims, tree: &Path, slot: usize, number: usize) -> Result<()> {
    let word = format!("zq{number}marker");
    let mut path = format!("tests/slot{slot}.txt");
    match number % 3 {
        0 => fs::write(tree.join(&path), &word)?,
        1 => {
            let new = tree.with_file_name(format!("new{slot}"));
            fs::write(&new, &word)?;
            fs::rename(new, tree.join(&path))?;
        }
        _ => {
            fs::create_dir_all(tree.join(format!("docs/new{number}/inner")))?;
            path = format!("docs/new{number}/inner/made.txt");
            fs::write(tree.join(&path), &word)?;
        }
    }
    let words = if number.is_multiple_of(5) { ["grep", "-rl", &word] } else { ["rg", "-l", &word] };
    let found = String::from_utf8(output(&mut shims.ours(tree, &words))?)?;
    ensure!(found == format!("{path}\n"), "{words:?} gave {found:?}, and not {path}");
    Ok(())
}

/// How much later a command ends past a stopped watcher than with none, also once its queue is full.
fn stopped(shims: &Shims, tree: &Path, watcher: Watcher) -> Result<()> {
    let time = || {
        millis(|| output(&mut shims.ours(tree, &["rg", "-l", "damson", "scripts"])))
            .map(|(time, _)| time)
    };
    let times = || (0..200).map(|_| time()).collect::<Result<Vec<_>>>();
    kill_process(Pid::from_child(&watcher.0), Signal::STOP)?;
    let past_stopped = times()?;
    drop(watcher);
    let past_dead = percentile(times()?, 50);
    println!("past a dead watcher, a command takes {past_dead:.1} ms");
    at_most(
        "ms more past a stopped one, 99th percentile",
        percentile(past_stopped, 99) - past_dead,
        20.0,
    );
    Ok(())
}
