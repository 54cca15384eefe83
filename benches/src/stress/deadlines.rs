//! How late a call returns, whatever its workers are doing.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fossick_search::{CancelToken, End, Engine, ErrorKind, Grep};

use super::dead_mount::DeadMount;
use super::within;
use crate::lab::{Lab, cold_engine};
use crate::measure::{at_most, millis, own_megabytes, own_status, percentile};

const PATIENCE: Duration = Duration::from_millis(20);

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let (scratch, mut random) = (lab.scratch()?, fastrand::Rng::with_seed(1));
    let noise: String = (0..60_000).map(|_| if random.bool() { 'a' } else { 'b' }).collect();
    std::fs::write(scratch.path().join("noise"), noise)?;
    std::fs::hard_link(lab.log()?, scratch.path().join("log"))?;
    for (name, request) in [
        ("a huge file with no match", within("log", r"\w{12}\s\w{12}")),
        ("a slow compile", within("noise", r"\w{5000}")),
        ("a slow regex", within("noise", "[ab]*a[ab]{1000}[cd]")),
    ] {
        lateness(name, &cold_engine(scratch.path())?, &request, || ())?;
    }

    let (dead, mount) = (DeadMount::default(), scratch.path().join("mount"));
    std::fs::create_dir(&mount)?;
    let session = fuser::spawn_mount(dead.clone(), &mount, &fuser::Config::default())?;
    let outcome = stuck(&dead, &mount);
    dead.release();
    drop(session);
    outcome?;
    at_most("peak MB", own_megabytes("VmHWM")?, 512.0);
    Ok(())
}

fn stuck(dead: &DeadMount, mount: &std::path::Path) -> Result<()> {
    let engine = cold_engine(mount)?;
    let found =
        engine.grep(&Grep { timeout: Some(Duration::from_secs(1)), ..Grep::new("kiwi") })?;
    let paths: Vec<_> = found.files.iter().map(|file| &file.path).collect();
    ensure!(found.report.end == End::Timeout && paths == ["a", "z"], "lost a result: {found:?}");
    for (name, path) in
        [("a read that never returns", "file"), ("a listing that never returns", "dir")]
    {
        lateness(name, &engine, &within(path, "kiwi"), || dead.release())?;
    }
    let stick = || {
        engine.grep(&Grep { timeout: Some(Duration::from_millis(70)), ..within("file", "kiwi") })
    };
    for _ in 0..50 {
        ensure!(
            stick().is_err() && engine.grep(&within("a", "kiwi"))?.files.len() == 1,
            "it stopped serving"
        );
    }
    println!("with 50 workers stuck, other calls are served");
    (0..70).for_each(|_| drop(stick()));
    println!("threads after 120 stuck calls: {}", own_status("Threads")?);
    let start = Instant::now();
    drop(engine);
    at_most("ms to drop the engine", start.elapsed().as_secs_f64() * 1e3, 50.0);
    Ok(())
}

/// Times 100 deadlines and 100 cancellations.
fn lateness(name: &str, engine: &Engine, request: &Grep, between: impl Fn()) -> Result<()> {
    let mut late = Vec::new();
    for _ in 0..100 {
        let (time, found) =
            millis(|| Ok(engine.grep(&Grep { timeout: Some(PATIENCE), ..request.clone() })))?;
        ensure!(
            matches!(&found, Err(error) if error.kind() == ErrorKind::Timeout),
            "{name}: {found:?}"
        );
        late.push(time - PATIENCE.as_secs_f64() * 1e3);
        between();
        let token = CancelToken::new();
        let request = Grep { cancel: Some(token.clone()), ..request.clone() };
        let call = std::thread::scope(|scope| {
            let call = scope.spawn(|| (engine.grep(&request), Instant::now()));
            std::thread::sleep(PATIENCE);
            let cancelled = Instant::now();
            token.cancel();
            call.join().map(|(found, returned)| (found, returned - cancelled)).expect("no panic")
        });
        ensure!(call.0?.report.end == End::Cancelled, "{name}: not cancelled");
        late.push(call.1.as_secs_f64() * 1e3);
        between();
    }
    at_most(&format!("{name}: ms late, 99th percentile"), percentile(late, 99), 50.0);
    Ok(())
}
