//! `definitions [--speed] PATH...` prints the definitions in files and trees, or how fast each
//! language is read.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fossick_outline::{Language, Outline};

fn main() -> io::Result<()> {
    let mut arguments = std::env::args_os().skip(1).peekable();
    let speed = arguments.next_if(|argument| argument == "--speed").is_some();
    let mut files = Vec::new();
    for argument in arguments {
        list(Path::new(&argument), &mut files)?;
    }
    files.sort();

    let mut out = BufWriter::new(io::stdout().lock());
    let mut totals: BTreeMap<String, (usize, Duration)> = BTreeMap::new();
    for path in files {
        let text = std::fs::read(&path)?;
        let Some(language) = Language::of_file(&path, &text) else { continue };
        let started = Instant::now();
        let outline = Outline::new(language, &text);
        let elapsed = started.elapsed();
        if speed {
            let (bytes, time) = totals.entry(format!("{language:?}")).or_default();
            *bytes += text.len();
            *time += elapsed;
            continue;
        }
        writeln!(out, "{language:?}\t{}", path.display())?;
        for it in outline.definitions() {
            writeln!(out, "\t{}\t{}\t{}\t{}", it.kind.as_str(), it.line, it.end, it.name)?;
        }
    }
    for (language, (bytes, time)) in totals {
        let megabytes = bytes as f64 / 1e6;
        let rate = megabytes / time.as_secs_f64();
        writeln!(out, "{language:10} {megabytes:6.1} MB {rate:5.0} MB/s")?;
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
