//! `definitions [--speed | --check] PATH...` prints the definitions in files and trees. `--speed`
//! prints how long each language takes instead, whole and for one line of each file. `--check`
//! checks that the definitions around many lines of each file are those of its whole outline.

#[path = "../tests/common/invariants.rs"]
mod invariants;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fossick_outline::{Language, Outline};

/// How many lines of each file are checked, evenly spread.
const CHECKED_LINES: usize = 24;

fn main() -> io::Result<()> {
    let mut arguments = std::env::args_os().skip(1).peekable();
    let speed = arguments.next_if(|argument| argument == "--speed").is_some();
    let check = arguments.next_if(|argument| argument == "--check").is_some();
    let mut files = Vec::new();
    for argument in arguments {
        list(Path::new(&argument), &mut files)?;
    }
    files.sort();

    let mut out = BufWriter::new(io::stdout().lock());
    let mut totals: BTreeMap<String, (usize, Duration, Duration)> = BTreeMap::new();
    for path in files {
        let text = std::fs::read(&path)?;
        let Some(language) = Language::of_file(&path, &text) else { continue };
        let started = Instant::now();
        let outline = Outline::new(language, &text);
        let elapsed = started.elapsed();
        let lines = memchr::memchr_iter(b'\n', &text).count() as u64;
        if speed {
            let started = Instant::now();
            std::hint::black_box(Outline::around(language, &text, [lines / 2]));
            let middle = started.elapsed();
            let total = totals.entry(format!("{language:?}")).or_default();
            *total = (total.0 + text.len(), total.1 + elapsed, total.2 + middle);
            continue;
        }
        writeln!(out, "{language:?}\t{}", path.display())?;
        if check {
            let spread: Vec<u64> =
                (1..=lines).rev().step_by(lines as usize / CHECKED_LINES + 1).collect();
            for wanted in spread.chunks(1).chain([&spread[..]]) {
                invariants::check_around(language, &text, &outline, wanted);
            }
            invariants::check(language, &text, lines / 3);
            continue;
        }
        for it in outline.definitions() {
            writeln!(out, "\t{}\t{}\t{}\t{}", it.kind.as_str(), it.line, it.end, it.name)?;
        }
    }
    for (language, (bytes, time, middle)) in totals {
        let megabytes = bytes as f64 / 1e6;
        let rate = megabytes / time.as_secs_f64();
        let share = 100.0 * middle.as_secs_f64() / time.as_secs_f64();
        write!(out, "{language:10} {megabytes:6.1} MB {rate:5.0} MB/s")?;
        writeln!(out, ", the middle line in {share:4.1}% of that time")?;
    }
    out.flush()
}

fn list(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_file() {
        files.push(path.to_owned());
        return Ok(());
    }
    for entry in path.read_dir()? {
        let entry = entry?;
        if !entry.file_type()?.is_symlink() && entry.file_name() != ".git" {
            list(&entry.path(), files)?;
        }
    }
    Ok(())
}
