//! The same answers as rg, byte for byte, on real trees. `docs/cli.md` lists where they differ on
//! purpose; the queries here keep clear of that.

use std::fs::File;
use std::path::Path;
use std::process::Command;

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
    &["-x", r"\s*\}|import \w+"],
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

/// Searches that bring their own pattern.
const FLAGS: &[&[&str]] = &[
    &["--files"],
    &["--files", "-0", "--max-depth", "2", "--no-hidden"],
    &["--files", "--iglob", "*.{H,TXT,Md}", "--sortr", "path"],
    &["-e", "return", "--files-without-match", "-t", "py", "-t", "c", "-t", "md"],
    &["-e", "return", "-q"],
    &["-e", "no such [t]ext anywhere", "-q"],
    &["-e", "return", "-n", "-m2", "-A3"],
    &["-e", "return", "-c", "-m3", "-0"],
    &["-e", "[a-z]", "-v", "-m1", "-I"],
    &["-e", r"\w+_id", "--count-matches"],
    &["-e", r"\w+_id", "--column", "-b", "-o"],
    &["-e", r"\w+_id", "--vimgrep"],
    &["-e", r"\w+_id", "--heading", "--trim", "-C1", "--context-separator", "=="],
    &["-e", r"\w+_id", "-M200"],
    &["-e", r"\w+_id", "-M200", "--max-columns-preview", "--column"],
    &["-e", r"(\w+)_(?<end>id|name)\b", "-n", "-r", "${end}_of_$1"],
    &["-e", r"(\w+)_id\b", "-o", "-r", "$1"],
    &["-U", "-e", r"else.?\{?\n\s+(return)", "-r", "else $1", "-t", "py", "-t", "c"],
    &["-e", r"\w+_id", "--json", "-C1"],
    &["-e", r"(\w+)_id", "--json", "-m1", "-r", "$1"],
    &["-e", "IHDR|return", "-a", "-c"],
    &["-e", "IHDR|return", "-uuu", "-l"],
];

/// On the large corpora.
pub(crate) fn run(lab: &Lab) -> Result<()> {
    let mut parity = Parity { lab, compared: 0, differing: 0 };
    parity.compare_all(&lab.django, &[])?;
    parity.compare_all(
        &lab.kernel,
        &["scripts", "./fs/ext4/", "include/linux/fs.h", "tools/testing"],
    )?;
    for args in [&["-l", ""][..], &["-n", "-C1", "-i", "deadlock"], &["-c", "--no-ignore", "^#"]] {
        parity.compare(&lab.kernel, args, None)?;
    }
    parity.compare_piped(&lab.kernel, "kernel/fork.c")?;
    parity.compare_globs(&lab.kernel, "fs", "ext4", "inode.c")?;
    compare_files(lab, &lab.django)?;
    compare_files(lab, &lab.kernel)?;
    parity.finish()
}

/// On this checkout, which needs only rg.
pub(crate) fn quick(lab: &Lab) -> Result<()> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut parity = Parity { lab, compared: 0, differing: 0 };
    parity.compare_all(&checkout, &["benches", "./docs/", "crates/fossick-python/python"])?;
    parity.compare(&checkout, &["-l", "", "-g!utf-32.txt"], None)?;
    parity.compare_piped(&checkout, "benches/src/parity.rs")?;
    parity.compare_globs(&checkout, "benches", "src", "parity.rs")?;
    compare_files(lab, &checkout)?;
    parity.finish()
}

struct Parity<'a> {
    lab: &'a Lab,
    compared: usize,
    differing: usize,
}

impl Parity<'_> {
    /// Every pattern in every shape, and the other flags.
    fn compare_all(&mut self, dir: &Path, paths: &[&str]) -> Result<()> {
        for flags in FLAGS {
            self.compare(dir, &[*flags, paths].concat(), None)?;
        }
        for pattern in PATTERNS {
            for shape in SHAPES {
                if !(pattern[0] == "-v" && shape.contains(&"-C1")) {
                    self.compare(dir, &[pattern, *shape, paths].concat(), None)?;
                }
            }
        }
        Ok(())
    }

    /// With the file `input` as standard input.
    fn compare_piped(&mut self, dir: &Path, input: &str) -> Result<()> {
        for pattern in PATTERNS {
            for shape in [&["-n", "-C1"][..], &["-c"], &["-l"], &["-H", "-", input]] {
                self.compare(dir, &[pattern, shape].concat(), Some(input))?;
            }
        }
        Ok(())
    }

    /// Globs that start at the current directory, in a search of `outer`.
    fn compare_globs(&mut self, dir: &Path, outer: &str, inner: &str, file: &str) -> Result<()> {
        for glob in [
            format!("{outer}/{inner}/{file}"),
            format!("/{outer}/{inner}/**"),
            format!("**/{outer}/*/{file}"),
        ] {
            for sign in ["", "!"] {
                self.compare(dir, &["-c", "return", "-g", &format!("{sign}{glob}"), outer], None)?;
            }
        }
        Ok(())
    }

    fn compare(&mut self, dir: &Path, args: &[&str], input: Option<&str>) -> Result<()> {
        let answer = |mut command: Command| {
            if let Some(input) = input {
                command.stdin(File::open(dir.join(input))?);
            }
            let printed = output(&mut command)?;
            if args.contains(&"--json") { without_statistics(&printed) } else { Ok(printed) }
        };
        let ours = answer(self.lab.fossick(dir, &[&["grep"], args].concat()))?;
        let theirs =
            answer(self.lab.rg(dir, &[&["--sort=path", "--no-mmap", "-g!.git"], args].concat()))?;
        self.compared += 1;
        if ours != theirs {
            self.differing += 1;
            let pairs = ours.split(|&it| it == b'\n').zip(theirs.split(|&it| it == b'\n'));
            let first =
                pairs.map(|(a, b)| [a, b].map(String::from_utf8_lossy)).find(|[a, b]| a != b);
            println!("differs: {args:?} in {dir:?}: {first:?}");
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        let Self { compared, differing, .. } = self;
        println!("{compared} searches compared with rg, {differing} differ; the files are git's");
        ensure!(differing == 0, "the answers differ");
        Ok(())
    }
}

/// JSON messages, with only the counts of matches left of their statistics.
fn without_statistics(printed: &[u8]) -> Result<Vec<u8>> {
    let mut kept = Vec::new();
    for line in printed.split_inclusive(|&byte| byte == b'\n') {
        let message: serde_json::Value = serde_json::from_slice(line)?;
        let stats = &message["data"]["stats"];
        if stats.is_null() {
            kept.extend(line);
        } else {
            kept.extend(format!("{} {}\n", stats["matched_lines"], stats["matches"]).bytes());
        }
    }
    Ok(kept)
}

/// The files that are not ignored, against git's list. Git has no `.ignore` files, and lists links.
fn compare_files(lab: &Lab, dir: &Path) -> Result<()> {
    let list = ["-c", "core.quotePath=off", "ls-files", "-c", "-o", "--exclude-standard"];
    let git = output(&mut command("git", dir, &list))?;
    let mut git = sorted_lines(&git);
    git.retain(|line| {
        let path = dir.join(&*String::from_utf8_lossy(line.trim_ascii_end()));
        path.symlink_metadata().is_ok_and(|it| it.is_file())
    });
    let ours = output(&mut lab.fossick(dir, &["glob", "*", "--ignored", "skip"]))?;
    ensure!(sorted_lines(&ours) == git, "git lists other files in {dir:?}");
    Ok(())
}
