//! The static binary, with musl, against the usual one, with glibc.

use anyhow::{Result, ensure};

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

/// Times `fossick-static`, which `just musl` puts beside the binary.
pub(crate) fn run(lab: &Lab) -> Result<()> {
    for &(name, rounds, args) in COMMANDS.iter().filter(|(name, ..)| lab.wants(name)) {
        let mut glibc = command(&lab.binary, &lab.kernel, args);
        let mut musl = command(lab.binary.with_file_name("fossick-static"), &lab.kernel, args);
        ensure!(output(&mut glibc)? == output(&mut musl)?, "{name}: the answers differ");
        let [glibc, musl] = race(rounds, [&mut runs(glibc), &mut runs(musl)])?;
        println!("{name:18} glibc {glibc:7.2} ms | static {musl:7.2} ms");
        at_least("glibc ÷ static", glibc / musl, 1.0 / 1.1);
    }
    Ok(())
}
