//! The stored index under real processes: killed, several at once, and out of disk.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::lab::{Lab, command, output};

const PATTERNS: [&str; 3] = ["mutex_lock_killable", "xetum_kcol", "sched_entity|ring_buffer_event"];

struct Project<'a> {
    lab: &'a Lab,
    tree: &'a Path,
    cache: &'a Path,
}

impl Project<'_> {
    fn fossick(&self, args: &[&str]) -> Command {
        let mut fossick = self.lab.fossick(self.tree, args);
        fossick.env("XDG_CACHE_HOME", self.cache);
        fossick
    }

    /// Changes the answers, in a different file each round.
    fn edit(&self, round: usize) -> Result<()> {
        let text = format!("{} {round}\n", PATTERNS[round % 2]);
        Ok(std::fs::write(self.tree.join(format!("kernel/edited_{}.c", round % 7)), text)?)
    }

    fn check(&self) -> Result<()> {
        for pattern in PATTERNS {
            let indexed = output(&mut self.fossick(&["grep", "-n", pattern]))?;
            let cold = output(&mut self.fossick(&["grep", "--no-index", "-n", pattern]))?;
            ensure!(indexed == cold, "{pattern}: the answers differ");
        }
        Ok(())
    }
}

pub(crate) fn run(lab: &Lab) -> Result<()> {
    const ROUNDS: usize = 40;
    let (tree, cache) = (lab.scratch()?, lab.scratch()?);
    output(
        command("cp", tree.path(), &["-r"])
            .args(["kernel", "fs"].map(|it| lab.kernel.join(it)))
            .arg("."),
    )?;
    std::thread::sleep(Duration::from_millis(2200));
    let project = Project { lab, tree: tree.path(), cache: cache.path() };

    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..ROUNDS {
        if round % 4 == 0 {
            output(&mut project.fossick(&["index", "--remove"]))?;
        }
        let start = || project.fossick(&["index"]).stdout(Stdio::null()).spawn();
        let builders = [start()?, start()?];
        project.check()?;
        for mut builder in builders {
            std::thread::sleep(Duration::from_millis(random.u64(..400)));
            builder.kill()?;
            builder.wait()?;
        }
        if round > ROUNDS / 2 {
            project.edit(round)?;
        }
        project.check()?;
    }
    output(&mut project.fossick(&["index"]))?;
    output(&mut project.fossick(&["index", "--status"]))?;
    project.check()?;
    println!(
        "{ROUNDS} pairs of builders, killed at random: every answer is right, and the next build is whole"
    );
    full_disk(&project)
}

fn full_disk(project: &Project<'_>) -> Result<()> {
    let small = project.lab.scratch()?;
    let mount = |args: &[&str]| command("mount", small.path(), args).arg(small.path()).status();
    if !mount(&["-t", "tmpfs", "-o", "size=1m", "none"])?.success() {
        println!("a full disk was not tried: mounting one needs root");
        return Ok(());
    }
    let project = Project { cache: small.path(), ..*project };
    let outcome = (|| {
        let built = project.fossick(&["index"]).output()?;
        let message = String::from_utf8_lossy(&built.stderr);
        ensure!(!built.status.success() && message.contains("No space"), "{message}");
        project.check()
    })();
    command("umount", Path::new("/"), &["-l"]).arg(small.path()).status()?;
    println!("on a full disk, building fails and says why, and searches are right");
    outcome
}
