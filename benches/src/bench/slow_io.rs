//! Scans that wait for their files: on a slow mount, and from the disk.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;

use anyhow::Result;
use rustix::fs::{Advice, fadvise, syncfs};

use super::mirror::Mirror;
use super::versus::{grep_commands, versus};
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

pub(crate) fn evicted(lab: &Lab) -> Result<()> {
    let listed = output(&mut command("find", &lab.kernel, &["-type", "f", "-print0"]))?;
    let names = listed.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    let paths: Vec<_> = names.map(|name| lab.kernel.join(OsStr::from_bytes(name))).collect();
    // A page that has not been written out cannot be evicted.
    syncfs(File::open(&lab.kernel)?)?;
    let evict = || {
        for path in &paths {
            fadvise(File::open(path)?, 0, None, Advice::DontNeed)?;
        }
        Ok(())
    };
    let commands = grep_commands(lab, &lab.kernel, &["-n", "PM_RESUME"]);
    let ratio = versus("evicted kernel scan", 3, commands, evict);
    // The other suites expect the whole tree in the page cache.
    for path in &paths {
        std::fs::read(path)?;
    }
    at_least("rg ÷ ours", ratio?, 2.0);
    Ok(())
}
