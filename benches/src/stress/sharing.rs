//! Many callers, one engine.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fossick_search::{CancelToken, Config, End, Engine, Grep, GrepResult};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::within;
use crate::lab::{Lab, cold_engine};
use crate::measure::{at_most, millis, own_megabytes, own_status, percentile};

const WORDS: [&str; 3] = ["apricot", "bilberry", "coconut"];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    setrlimit(Resource::Nofile, Rlimit { current: Some(256), ..getrlimit(Resource::Nofile) })?;
    crowd(lab)?;
    beside_a_scan(lab)
}

/// Threads and descriptors.
fn census() -> Result<(f64, usize)> {
    std::thread::sleep(Duration::from_millis(500));
    Ok((own_status("Threads")?, fs::read_dir("/proc/self/fd")?.count()))
}

/// What is allocated and not freed. Resident memory also drifts with the allocator's spare room.
#[allow(unsafe_code, reason = "only the allocator knows")]
fn live_megabytes() -> f64 {
    std::thread::sleep(Duration::from_millis(200));
    // SAFETY: it takes no argument, and only reads the allocator's counters under their locks.
    let heap = unsafe { libc::mallinfo2() };
    (heap.uordblks + heap.hblkhd) as f64 / 1e6
}

fn crowd(lab: &Lab) -> Result<()> {
    let tree = lab.scratch()?;
    for index in 0..600 {
        let dir = tree.path().join((index % 20).to_string());
        fs::create_dir_all(&dir)?;
        fs::write(
            dir.join(format!("{index}.fixed")),
            format!("{}{}\n", "line\n".repeat(index), WORDS[index % 3]),
        )?;
    }
    let before = census()?;
    let engine = Engine::with_config(Config { watch: true, ..Config::new(tree.path()) })?;
    let expected = WORDS.map(|word| engine.grep(&Grep::new(word)).expect("a quiet search works"));
    let mut live = Vec::new();
    for round in 0..3 {
        let until = Instant::now() + Duration::from_secs(20);
        let calls = std::thread::scope(|scope| {
            scope.spawn(|| churn(tree.path(), until));
            let (engine, expected) = (&engine, &expected);
            let callers: Vec<_> = (0..64)
                .map(|seed| scope.spawn(move || call(engine, expected, round * 64 + seed, until)))
                .collect();
            callers
                .into_iter()
                .map(|caller| caller.join().expect("no panic"))
                .sum::<Result<usize>>()
        })?;
        let (now, resident) = (live_megabytes(), own_megabytes("VmRSS")?);
        println!(
            "64 threads for 20 s: {calls} calls, all right; {now:.1} MB live, {resident:.0} MB resident"
        );
        live.push(now);
    }
    at_most("live MB gained over the last 40 s", live[2] - live[0], 1.0);
    drop(engine);
    ensure!(census()? == before, "a thread or a descriptor leaked");
    println!("no thread or descriptor is left");
    Ok(())
}

fn call(engine: &Engine, expected: &[GrepResult; 3], seed: u64, until: Instant) -> Result<usize> {
    let (mut random, mut calls) = (fastrand::Rng::with_seed(seed), 0);
    while Instant::now() < until {
        let (word, token) = (random.usize(..3), CancelToken::new());
        let mut stream =
            engine.grep_stream(&Grep { cancel: Some(token.clone()), ..Grep::new(WORDS[word]) });
        let (cancel_at, drop_at, mut fixed) =
            (random.usize(..600), random.usize(..900), Vec::new());
        for (index, found) in stream.by_ref().take(drop_at).enumerate() {
            fixed.extend(
                Some(found?).filter(|it| it.path.extension().is_some_and(|it| it == "fixed")),
            );
            (index == cancel_at).then(|| token.cancel());
        }
        let mut remaining = expected[word].files.iter();
        ensure!(fixed.iter().all(|found| remaining.any(|it| it == found)), "a wrong entry");
        let is_whole = stream.next().is_none() && stream.report().end == End::Complete;
        ensure!(!is_whole || fixed == expected[word].files, "an entry is missing");
        calls += 1;
    }
    Ok(calls)
}

/// Files grow, shrink and vanish, and so do directories. Some steps fail, which is as good.
fn churn(root: &Path, until: Instant) {
    let mut random = fastrand::Rng::with_seed(7);
    while Instant::now() < until {
        let dir = root.join(random.u8(..20).to_string());
        let file = dir.join(["", "new"][random.usize(..2)]).join(format!("{}.tmp", random.u8(..3)));
        let _ = match random.u8(..5) {
            0 => fs::remove_file(file),
            1 => fs::create_dir(dir.join("new")).or_else(|_| fs::remove_dir_all(dir.join("new"))),
            _ => fs::write(
                file,
                "filler\n".repeat(random.usize(..30_000)) + WORDS[random.usize(..3)],
            ),
        };
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn beside_a_scan(lab: &Lab) -> Result<()> {
    let (engine, is_done) = (cold_engine(&lab.kernel)?, AtomicBool::new(false));
    let small =
        |_| millis(|| Ok(engine.grep(&within("fs/ext4", "mutex_lock"))?)).map(|(time, _)| time);
    let usual = percentile((0..200).map(small).collect::<Result<_>>()?, 50);
    engine.grep(&Grep::new("PM_RESUME"))?;
    let beside = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                engine.grep(&Grep::new("PM_RESUME")).expect("the scan works");
            }
        });
        let times = (0..500).map(small).collect::<Result<Vec<_>>>();
        is_done.store(true, Relaxed);
        times
    })?;
    println!(
        "a small search takes {usual:.2} ms alone, and {:.2} ms beside a scan",
        percentile(beside.clone(), 50)
    );
    at_most("ms beside a scan, 99th percentile", percentile(beside, 99), (5.0 * usual).max(20.0));
    Ok(())
}
