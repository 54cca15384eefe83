//! Agents' real shell commands, through the shims and through the real programs.
//!
//! Each line of the file of commands is `{"source": "OWNER/NAME", "command": "rg …"}`, and each source
//! is a tree at `TREES/OWNER/NAME`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::lab::{Lab, command, output, sorted_lines};
use crate::measure::{at_least, geometric_mean, race};
use crate::shims::Shims;

const ROUNDS: usize = 7;

/// What became of the commands of one kind.
#[derive(Default)]
struct Tally {
    count: usize,
    served: usize,
    /// Our time and the real program's, for each served command that searches a directory.
    times: Vec<[f64; 2]>,
}

pub(crate) fn run(lab: &Lab, args: &[String]) -> Result<()> {
    let [commands, trees] = args else { bail!("usage: DATA_DIR shell-replay COMMANDS TREES") };
    let shims = Shims::new(lab)?;
    let (mut tallies, mut differing) = (BTreeMap::<_, Tally>::new(), 0);
    for line in std::fs::read_to_string(commands)?.lines() {
        let call: Value = serde_json::from_str(line)?;
        let dir = Path::new(trees).join(call["source"].as_str().context("no source")?);
        let line = call["command"].as_str().context("no command")?;
        let words = expand(line, &dir)?;
        let (ours, real) = (shims.ours(&dir, &words).output()?, shims.real(&dir, &words).output()?);
        if !agree(&ours, &real) {
            println!("DIFFERS: {line}");
            differing += 1;
        }
        let tally = tallies.entry(kind_of(&words)).or_default();
        tally.count += 1;
        if is_handed_on(&shims, &dir, &words)? {
            if kind_of(&words) != "other grep" {
                println!("handed on: {line}");
            }
            continue;
        }
        tally.served += 1;
        let paths: Vec<_> =
            words[1..].iter().map(|word| dir.join(word)).filter(|path| path.exists()).collect();
        if paths.iter().any(|path| path.is_dir()) || (paths.is_empty() && real.stderr.is_empty()) {
            let runs = |mut command: Command| move || Ok(command.output().map(drop)?);
            tally.times.push(race(
                ROUNDS,
                [&mut runs(shims.ours(&dir, &words)), &mut runs(shims.real(&dir, &words))],
            )?);
        }
    }
    for (kind, tally) in tallies {
        print_tally(kind, &tally);
    }
    ensure!(differing == 0, "{differing} commands differ");
    Ok(())
}

/// The words that bash makes of `line` in `dir`.
fn expand(line: &str, dir: &Path) -> Result<Vec<String>> {
    let printed = output(&mut command("bash", dir, &["-c", &format!(r"printf '%s\0' {line}")]))?;
    Ok(String::from_utf8(printed)?.split_terminator('\0').map(String::from).collect())
}

/// Whether two runs gave the same status and the same lines, in any order of files.
fn agree(ours: &Output, real: &Output) -> bool {
    // We add a note to a mistaken `-rn`.
    let is_note = |line: &&[u8]| line.starts_with(b"rg: -r replaces");
    let messages: Vec<_> =
        sorted_lines(&ours.stderr).into_iter().filter(|line| !is_note(line)).collect();
    ours.status == real.status
        && sorted_lines(&ours.stdout) == sorted_lines(&real.stdout)
        && messages == sorted_lines(&real.stderr)
}

fn kind_of(words: &[String]) -> &'static str {
    let is_recursive = |word: &String| match word.strip_prefix('-') {
        Some("-recursive" | "-dereference-recursive") => true,
        Some(letters) => {
            letters.chars().all(|it| it.is_ascii_alphanumeric()) && letters.contains(['r', 'R'])
        }
        None => false,
    };
    match &*words[0] {
        "rg" => "rg",
        _ if words.iter().any(is_recursive) => "recursive grep",
        _ => "other grep",
    }
}

/// Whether the command reaches the next program on the `PATH`, which here only exits with 99. The
/// address in it makes the shim take it for GNU grep.
fn is_handed_on(shims: &Shims, dir: &Path, words: &[String]) -> Result<bool> {
    let behind = shims.bin().with_file_name("behind");
    if !behind.exists() {
        let script = r"mkdir behind; for name in rg grep; do printf '#!/bin/sh\nexit 99 # bug-grep@gnu.org\n' >behind/$name; done; chmod +x behind/*";
        output(&mut command("sh", behind.parent().context("no directory")?, &["-c", script]))?;
    }
    Ok(shims.ours(dir, words).env("PATH", behind).output()?.status.code() == Some(99))
}

fn print_tally(kind: &str, Tally { count, served, times }: &Tally) {
    println!("{kind}: {served} of {count} served");
    if kind == "other grep" || times.is_empty() {
        return;
    }
    at_least("  percent served", 100.0 * *served as f64 / *count as f64, 99.0);
    let [ours, real] =
        [0, 1].map(|side| geometric_mean(&Vec::from_iter(times.iter().map(|pair| pair[side]))));
    let worst = times.iter().map(|[ours, real]| real / ours).fold(f64::MAX, f64::min);
    let name = format!(
        "  {} on directories: {ours:.2} ms | {real:.2} ms, at worst {worst:.2}; real ÷ ours",
        times.len()
    );
    at_least(&name, real / ours, if kind == "rg" { 1.5 } else { 2.0 });
}
