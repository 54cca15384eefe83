//! With no cache: fresh processes, and library calls, against rg and ugrep.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use fossick_search::Grep;

use super::versus::{Query, grep_commands, scans, versus};
use crate::chart::{Row, record};
use crate::lab::{Lab, cold_engine, command, head, output, sorted_lines};
use crate::measure::{at_least, geometric_mean, mean_at_least, race};

pub(super) const KERNEL: &[Query] = &[
    ("literal", &["-n", "PM_RESUME"]),
    ("-i", &["-n", "-i", "pm_resume"]),
    ("-w regex", &["-n", "-w", "[A-Z]+_SUSPEND"]),
    ("alternation", &["-n", "ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT"]),
    ("no literal", &["-n", r"\w{5}\s+\w{5}\s+\w{5}\s+\w{5}\s+\w{5}"]),
    ("dense count", &["-c", "static"]),
    ("context", &["-n", "-C3", "spin_lock_irqsave"]),
    ("multiline", &["-n", "-U", r"kmalloc\(.*\);\n\s+if \(!\w+\)"]),
];

pub(super) const DJANGO: &[Query] = &[
    ("literal", &["-n", "get_queryset"]),
    ("-i", &["-n", "-i", "csrf_token"]),
    ("regex", &["-n", r"class \w+Error\("]),
    ("dense count", &["-c", "self"]),
];

const NO_LITERAL: &[Query] = &[
    ("five words", &["-n", r"\w{5}\s+\w{5}\s+\w{5}\s+\w{5}\s+\w{5}"]),
    ("a hash", &["-n", r"\b[0-9a-f]{40}\b"]),
    ("camel case", &["-n", r"[a-z]{3,}([A-Z][a-z]+){5}"]),
    ("a long line", &["-n", r"^.{300,}$"]),
    ("a long number", &["-n", r"\d{20,}"]),
    ("not ASCII", &["-n", r"\p{Greek}"]),
    ("dense count", &["-c", r"[A-Z]{4}\s[a-z]{3}"]),
];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let rows = scans_with_sorted(lab, "kernel scan", &lab.kernel, KERNEL, 7)?;
    if rows.len() == KERNEL.len() {
        let to_rg = Vec::from_iter(rows.iter().map(|[ours, rg, ..]| rg / ours));
        mean_at_least("rg ÷ ours", &to_rg, 1.8);
        at_least("rg ÷ ours, first row", to_rg[0], 1.5);
        at_least("rg ÷ ours, worst row", to_rg.into_iter().fold(f64::MAX, f64::min), 1.0);
        let [ours, rg, sorted, ugrep] = [0, 1, 2, 3]
            .map(|side| geometric_mean(&Vec::from_iter(rows.iter().map(|row| row[side]))));
        at_least("rg --sort path ÷ ours, geometric mean", sorted / ours, 2.2);
        let times = [("fossick", ours), ("rg", rg), ("ugrep", ugrep), ("rg --sort path", sorted)];
        record(lab, Row::Scan, &times)?;
    }
    scans_with_sorted(lab, "django scan", &lab.django, DJANGO, 21)?;
    first_lines(lab)?;
    globs(lab)?;
    small_file(lab)?;
    library_calls(lab)
}

pub(crate) fn no_literal(lab: &Lab) -> Result<()> {
    mean_at_least("rg ÷ ours", &scans(lab, "no literal", &lab.kernel, NO_LITERAL, 3)?, 2.2);
    Ok(())
}

/// The cold scans by `fossick-portable`, which `just bench` builds beside the binary.
pub(crate) fn macos_path(mut lab: Lab) -> Result<()> {
    lab.binary.set_file_name("fossick-portable");
    mean_at_least("rg ÷ ours", &scans(&lab, "portable kernel scan", &lab.kernel, KERNEL, 5)?, 1.3);
    Ok(())
}

fn small_file(lab: &Lab) -> Result<()> {
    let name = "a fresh process on one small file";
    if lab.wants(name) {
        let commands = grep_commands(lab, &lab.kernel, &["-n", "kernel", "README"]);
        at_least("rg ÷ ours", versus(name, 301, commands, || Ok(()))?, 1.0);
    }
    Ok(())
}

pub(super) fn runs(mut command: Command) -> impl FnMut() -> Result<()> {
    move || output(&mut command).map(drop)
}

/// For each query, the times of ours, rg, rg in path order, and ugrep.
fn scans_with_sorted(
    lab: &Lab,
    title: &str,
    dir: &Path,
    queries: &[Query],
    rounds: usize,
) -> Result<Vec<[f64; 4]>> {
    let mut rows = Vec::new();
    for (name, args) in queries.iter().filter(|(name, _)| lab.wants(&format!("{title}, {name}"))) {
        let mut ours = lab.fossick(dir, &[&["grep"], *args].concat());
        let mut sorted = lab.rg(dir, &[&["--sort", "path"], *args].concat());
        ensure!(output(&mut ours)? == output(&mut sorted)?, "{name}: the answers differ");
        // ugrep's patterns and its view of binary files differ a little, so its lines are only counted.
        let lines =
            |command: &mut Command| Ok::<_, anyhow::Error>(sorted_lines(&output(command)?).len());
        let (our_lines, ugreps_lines) = (lines(&mut ours)?, lines(&mut lab.ugrep(dir, args))?);
        let [ours, unsorted, sorted, ugrep] = race(
            rounds,
            [
                &mut runs(ours),
                &mut runs(lab.rg(dir, args)),
                &mut runs(sorted),
                &mut runs(lab.ugrep(dir, args)),
            ],
        )?;
        println!(
            "{title}, {name:12} {ours:7.1} ms | rg {unsorted:7.1} ms {:5.2}× | sorted {sorted:7.1} ms {:5.2}× | ugrep {ugrep:7.1} ms {:5.2}×, {ugreps_lines} lines for our {our_lines}",
            unsorted / ours,
            sorted / ours,
            ugrep / ours
        );
        rows.push([ours, unsorted, sorted, ugrep]);
    }
    Ok(rows)
}

fn first_lines(lab: &Lab) -> Result<()> {
    let mut ratios = Vec::new();
    for word in ["static", "return", "struct", "include", "mutex_lock"] {
        if !lab.wants(&format!("first 200 lines, {word}")) {
            continue;
        }
        let mut ours = lab.fossick(&lab.kernel, &["grep", "-n", word]);
        let mut sorted = lab.rg(&lab.kernel, &["-n", "--sort", "path", word]);
        let mut unsorted = lab.rg(&lab.kernel, &["-n", word]);
        ensure!(head(&mut ours, 200)? == head(&mut sorted, 200)?, "{word}: the answers differ");
        let [ours, sorted, unsorted] = race(
            31,
            [
                &mut || head(&mut ours, 200).map(drop),
                &mut || head(&mut sorted, 200).map(drop),
                &mut || head(&mut unsorted, 200).map(drop),
            ],
        )?;
        println!(
            "first 200 lines, {word:10} {ours:6.1} ms | rg sorted {sorted:6.1} ms {:5.2}× | unsorted {unsorted:6.1} ms {:5.2}×",
            sorted / ours,
            unsorted / ours
        );
        ratios.push(sorted / ours);
    }
    mean_at_least("rg --sort path | head ÷ ours", &ratios, 2.0);
    Ok(())
}

pub(super) fn rg_glob(lab: &Lab, glob: &str) -> Command {
    lab.rg(&lab.kernel, &["--files", "--no-ignore", "--sortr", "modified", "-g", glob])
}

fn globs(lab: &Lab) -> Result<()> {
    for (glob, fd_dir, target) in [("**/*.c", ".", 2.0), ("fs/**/*.c", "fs", 10.0)] {
        if !lab.wants(&format!("glob {glob}")) {
            continue;
        }
        let (mut ours, mut rg) = (lab.fossick(&lab.kernel, &["glob", glob]), rg_glob(lab, glob));
        let fd = command(
            lab.data.join("tools/bin/fd"),
            &lab.kernel,
            &["-u", "-tf", "-s", "-g", "*.c", fd_dir],
        );
        // rg breaks ties between equal times in no fixed way.
        ensure!(
            sorted_lines(&output(&mut ours)?) == sorted_lines(&output(&mut rg)?),
            "{glob}: the answers differ"
        );
        let [ours, rg, fd] = race(15, [&mut runs(ours), &mut runs(rg), &mut runs(fd)])?;
        println!(
            "glob {glob:10} {ours:6.1} ms | rg {rg:6.1} ms | fd, unsorted {fd:6.1} ms {:5.2}×",
            fd / ours
        );
        at_least("rg ÷ ours", rg / ours, target);
    }
    Ok(())
}

fn library_calls(lab: &Lab) -> Result<()> {
    let engine = cold_engine(&lab.kernel)?;
    for (path, target) in [("kernel/fork.c", 8.0), ("fs/ext4", 2.0)] {
        if !lab.wants(&format!("library call, {path}")) {
            continue;
        }
        let request = Grep { paths: vec![path.into()], ..Grep::new("mutex_lock") };
        let (found, mut rg) =
            (engine.grep(&request)?, lab.rg(&lab.kernel, &["-nH", "mutex_lock", path]));
        ensure!(
            sorted_lines(&super::printed(&found)) == sorted_lines(&output(&mut rg)?),
            "{path}: the answers differ"
        );
        let [ours, rg] = race(301, [&mut || Ok(engine.grep(&request).map(drop)?), &mut runs(rg)])?;
        println!(
            "library call, {path} ({} files) {ours:6.3} ms | spawning rg {rg:6.3} ms",
            found.report.searched
        );
        at_least("rg ÷ ours", rg / ours, target);
    }
    Ok(())
}
