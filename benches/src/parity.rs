//! The same answers as rg, byte for byte, on real trees. `docs/rg.md` lists where they differ on
//! purpose; the queries here keep clear of that.

use anyhow::{Result, ensure};

use crate::lab::{Lab, command, output, sorted_lines};

const PATTERNS: &[&[&str]] = &[
    &["return"],
    &["-i", "copyright.*20[01]"],
    &["-S", "error"],
    &["-S", "Error"],
    &["-w", r"\w+_id"],
    &["-F", "[0]"],
    &["-e", "TODO", "-e", "^import"],
    &[r"[äé]\w+|\p{Han}{3}"],
    &["-v", "[a-z]"],
    &["-U", r"else.?\{?\n\s+return"],
];

const SHAPES: &[&[&str]] = &[
    &[],
    &["-n"],
    &["-n", "-o"],
    &["-l"],
    &["-c"],
    &["-c", "-o"],
    &["-n", "-C2"],
    &["-N", "-A3", "-B1"],
    &["-n", "-o", "-C1"],
    &["-c", "-t", "py", "-t", "c"],
    &["-c", "-T", "html", "-g", "!*test*"],
    &["-l", "-g", "*.{txt,h}", "-j1"],
    &["-c", "--no-ignore"],
];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let (mut compared, mut differing) = (0, 0);
    let mut compare = |dir, args: &[&str]| -> Result<()> {
        let ours = output(&mut lab.fossick(dir, &[&["grep"], args].concat()))?;
        let theirs =
            output(&mut lab.rg(dir, &[&["--sort=path", "--no-mmap", "-g!.git"], args].concat()))?;
        compared += 1;
        if ours != theirs {
            differing += 1;
            let pairs = ours.split(|&it| it == b'\n').zip(theirs.split(|&it| it == b'\n'));
            let first =
                pairs.map(|(a, b)| [a, b].map(String::from_utf8_lossy)).find(|[a, b]| a != b);
            println!("differs: {args:?} in {dir:?}: {first:?}");
        }
        Ok(())
    };
    for (pattern, shape) in
        PATTERNS.iter().flat_map(|it| SHAPES.iter().map(move |shape| (it, shape)))
    {
        if pattern[0] == "-v" && shape.contains(&"-C1") {
            continue;
        }
        compare(&lab.django, &[pattern, *shape].concat())?;
        compare(
            &lab.kernel,
            &[pattern, *shape, &["scripts", "./fs/ext4/", "include/linux/fs.h", "tools/testing"]]
                .concat(),
        )?;
    }
    for args in [&["-l", ""][..], &["-n", "-C1", "-i", "deadlock"], &["-c", "--no-ignore", "^#"]] {
        compare(&lab.kernel, args)?;
    }
    for dir in [&lab.django, &lab.kernel] {
        // Git has no .ignore files, and lists links.
        let git = output(&mut command(
            "git",
            dir,
            &["-c", "core.quotePath=off", "ls-files", "-o", "--exclude-standard"],
        ))?;
        let mut git = sorted_lines(&git);
        git.retain(|line| !dir.join(&*String::from_utf8_lossy(line.trim_ascii_end())).is_symlink());
        let ours = output(&mut lab.fossick(dir, &["glob", "*", "--ignored", "skip"]))?;
        ensure!(sorted_lines(&ours) == git, "git lists other files in {dir:?}");
    }
    println!("{compared} searches compared with rg, {differing} differ; the files are git's");
    ensure!(differing == 0, "the answers differ");
    Ok(())
}
