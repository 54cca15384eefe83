//! Scans that wait for their files: on a slow mount, and from the disk.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustix::fs::{Advice, fadvise, syncfs};

use super::mirror::Mirror;
use super::versus::{grep_commands, median_times, versus};
use crate::chart::{Row, record};
use crate::lab::{Lab, command, output};
use crate::measure::at_least;

pub(crate) fn slow_mount(lab: &Lab) -> Result<()> {
    let (mirror, scratch) = (Mirror::new(&lab.kernel, &["fs", "kernel", "lib"])?, lab.scratch()?);
    let dir = scratch.path();
    let glob = [
        lab.fossick(dir, &["glob", "**/*.c"]),
        lab.rg(dir, &["--files", "--no-ignore", "--sortr", "modified", "-g", "**/*.c"]),
    ];
    for (name, commands) in
        [("grep", grep_commands(lab, dir, &["-n", "PM_SUSPEND"])), ("glob", glob)]
    {
        if lab.wants(name) {
            let name = format!("{} files at 1 ms a request, {name}", mirror.files());
            at_least("rg ÷ ours", versus(&name, 3, commands, || Ok(mirror.mount(dir)?))?, 8.0);
        }
    }
    Ok(())
}

/// Takes files' data out of the page cache. Dropping it reads them back, as other suites expect.
pub(super) struct Evictor(Vec<PathBuf>);

impl Evictor {
    pub(super) fn new(dirs: &[&Path]) -> Result<Self> {
        let mut paths = Vec::new();
        for dir in dirs {
            let listed = output(&mut command("find", dir, &["-type", "f", "-print0"]))?;
            let names = listed.split(|&byte| byte == 0).filter(|name| !name.is_empty());
            paths.extend(names.map(|name| dir.join(OsStr::from_bytes(name))));
            // A page that has not been written out cannot be evicted.
            syncfs(File::open(dir)?)?;
        }
        Ok(Self(paths))
    }

    pub(super) fn evict(&self) -> Result<()> {
        for path in &self.0 {
            fadvise(File::open(path)?, 0, None, Advice::DontNeed)?;
        }
        Ok(())
    }
}

impl Drop for Evictor {
    fn drop(&mut self) {
        for path in &self.0 {
            let _ = std::fs::read(path);
        }
    }
}

pub(crate) fn evicted(lab: &Lab) -> Result<()> {
    let evictor = Evictor::new(&[&lab.kernel])?;
    let commands = grep_commands(lab, &lab.kernel, &["-n", "PM_RESUME"]);
    let [ours, rg] = median_times("evicted kernel scan", 3, commands, || evictor.evict())?;
    at_least("rg ÷ ours", rg / ours, 2.0);
    record(lab, Row::Evicted, &[("fossick", ours), ("rg", rg)])
}
