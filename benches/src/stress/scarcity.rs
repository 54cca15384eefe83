//! A process that really cannot start threads, or open files.

use std::fs::File;

use anyhow::{Result, ensure};
use fossick_search::{ErrorKind, Grep};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::lab::{Lab, cold_engine};
use crate::measure::own_status;

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let (engine, request) = (cold_engine(&lab.django)?, Grep::new("get_queryset"));
    let limit =
        |resource, value| setrlimit(resource, Rlimit { current: value, ..getrlimit(resource) });

    // With no room for a stack, starting a thread fails with EAGAIN, even for root.
    let usual = getrlimit(Resource::Data).current;
    limit(Resource::Data, Some((own_status("VmData")? as u64 + 6 * 1024) * 1024))?;
    let (alone, threads) = (engine.grep(&request)?, own_status("Threads")?);
    limit(Resource::Data, usual)?;
    let expected = engine.grep(&request)?;
    let workers = own_status("Threads")? - 1.0;
    ensure!(threads == 1.0 && alone == expected && workers >= engine.threads() as f64);
    println!(
        "with no thread to be had, the answer is the same; the next call has {workers} workers"
    );

    limit(Resource::Nofile, Some(256))?;
    let mut held: Vec<_> = std::iter::from_fn(|| File::open("/dev/null").ok()).collect();
    for free in 0..6 {
        match engine.grep(&request) {
            Ok(found) if found == expected => println!("free descriptors {free}: the same answer"),
            Err(error) if error.kind() == ErrorKind::Exhausted => {
                println!("free descriptors {free}: {error}")
            }
            other => anyhow::bail!("free descriptors {free}: {:?}", other.map(|it| it.report)),
        }
        held.pop();
    }
    Ok(())
}
