//! The static binary, with musl, against the usual one, with glibc.

use std::process::Command;

use anyhow::{Result, ensure};
use std::os::unix::process::CommandExt;

use super::cold::runs;
use crate::lab::{Lab, command, output};
use crate::measure::{at_least, race};

/// The name of each row, its rounds, and its arguments. Those with many results allocate the most.
const COMMANDS: &[(&str, usize, &[&str])] = &[
    ("literal", 7, &["grep", "-n", "PM_RESUME"]),
    ("dense lines", 7, &["grep", "-n", "return"]),
    ("context", 7, &["grep", "-n", "-C3", "spin_lock_irqsave"]),
    ("definitions", 11, &["grep", "-n", "--show-function", "mutex_lock", "fs"]),
    ("files", 21, &["grep", "--files"]),
    ("glob by time", 21, &["glob", "**/*.c"]),
    ("a small directory", 101, &["grep", "-n", r"\w+_lock\(", "fs/ext4"]),
    ("one small file", 301, &["grep", "-n", "kernel", "README"]),
];

/// Times `fossick-static` and `fossick-shim-static`, which `just musl` puts beside the binary.
pub(crate) fn run(lab: &Lab) -> Result<()> {
    let beside = |name, args| command(lab.binary.with_file_name(name), &lab.kernel, args);
    for &(name, rounds, args) in COMMANDS.iter().filter(|(name, ..)| lab.wants(name)) {
        let glibc = command(&lab.binary, &lab.kernel, args);
        compare(name, rounds, [glibc, beside("fossick-static", args)])?;
    }
    if lab.wants("shim") {
        let shims = ["fossick-shim", "fossick-shim-static"].map(|name| {
            let mut shim = beside(name, &["-n", "return"]);
            shim.arg0("rg");
            shim
        });
        compare("shim", 7, shims)?;
    }
    Ok(())
}

fn compare(name: &str, rounds: usize, [mut glibc, mut musl]: [Command; 2]) -> Result<()> {
    ensure!(output(&mut glibc)? == output(&mut musl)?, "{name}: the answers differ");
    let [glibc, musl] = race(rounds, [&mut runs(glibc), &mut runs(musl)])?;
    println!("{name:18} glibc {glibc:7.2} ms | static {musl:7.2} ms");
    at_least("glibc ÷ static", glibc / musl, 1.0 / 1.1);
    Ok(())
}
