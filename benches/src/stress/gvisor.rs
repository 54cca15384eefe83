//! The policy under gVisor, whose `openat` follows links that Linux's refuses.

use std::fs;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fossick_search::{Engine, Glob, Grep};

use super::within;
use crate::lab::Lab;

const DURATION: Duration = Duration::from_secs(10);

/// Runs [`swap_links`] here, and again in a sandbox.
pub(crate) fn run(lab: &Lab) -> Result<()> {
    println!("on this kernel:");
    swap_links(lab)?;
    println!("under gVisor:");
    lab.run_in_gvisor("swap-links")
}

/// Makes calls while another thread keeps swapping a directory with a link to the outside.
pub(crate) fn swap_links(lab: &Lab) -> Result<()> {
    let scratch = lab.scratch()?;
    let at = |path: &str| scratch.path().join(path);
    for (dir, text) in [("root/d", "inside"), ("outside", "forbidden")] {
        fs::create_dir_all(at(dir).join("e"))?;
        for name in ["f", "e/f", text] {
            fs::write(at(dir).join(name), text)?;
        }
    }
    symlink(at("outside"), at("link"))?;

    let (engine, is_done) = (Engine::new(at("root"))?, AtomicBool::new(false));
    let swap = || -> Result<()> {
        while !is_done.load(Relaxed) {
            for stand_in in ["aside", "link"] {
                let other = if stand_in == "aside" { "link" } else { "aside" };
                fs::rename(at("root/d"), at(stand_in))?;
                fs::rename(at(other), at("root/d"))?;
                std::thread::sleep(Duration::from_micros(fastrand::u64(..300)));
            }
        }
        Ok(())
    };
    let (mut calls, mut inside, mut leaks) = (0, 0, 0);
    std::thread::scope(|scope| {
        let (swapper, began) = (scope.spawn(swap), Instant::now());
        while began.elapsed() < DURATION {
            for answer in answers(&engine) {
                calls += 1;
                inside += usize::from(answer.contains("inside"));
                leaks += usize::from(answer.contains("forbidden"));
            }
        }
        is_done.store(true, Relaxed);
        swapper.join().expect("the swapper does not panic")
    })?;
    println!("{calls} calls: {inside} read the directory, and {leaks} read outside the root");
    ensure!(leaks == 0, "the policy was passed");
    ensure!(0 < inside && inside < calls, "the swaps never met the calls");
    Ok(())
}

fn answers(engine: &Engine) -> [String; 4] {
    let read = fossick::read_file(engine, &fossick::ReadFile::new("d/f"));
    [
        format!("{:?}", engine.grep(&Grep::new("i")).ok()),
        format!("{:?}", engine.grep(&within("d", "i")).ok()),
        format!("{:?}", engine.glob(&Glob::new("*")).ok()),
        read.map(|content| content.text).unwrap_or_default(),
    ]
}
