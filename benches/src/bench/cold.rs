//! With no cache: fresh processes, and library calls, against rg.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use fossick_search::Grep;

use crate::lab::{Lab, cold_engine, command, output, sorted_lines};
use crate::measure::{at_least, geometric_mean, race};

type Query = (&'static str, &'static [&'static str]);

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

const DJANGO: &[Query] = &[
    ("literal", &["-n", "get_queryset"]),
    ("-i", &["-n", "-i", "csrf_token"]),
    ("regex", &["-n", r"class \w+Error\("]),
    ("dense count", &["-c", "self"]),
];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    if let Some((unsorted, sorted)) = scans(lab, "kernel scan", &lab.kernel, KERNEL, 7)? {
        at_least("rg ÷ ours, geometric mean", geometric_mean(&unsorted), 1.3);
        at_least("rg ÷ ours, first row", unsorted[0], 1.5);
        at_least("rg ÷ ours, worst row", unsorted.into_iter().fold(f64::MAX, f64::min), 1.0);
        at_least("rg --sort path ÷ ours, geometric mean", geometric_mean(&sorted), 2.2);
    }
    scans(lab, "django scan", &lab.django, DJANGO, 21)?;
    first_lines(lab)?;
    globs(lab)?;
    library_calls(lab)
}

pub(super) fn runs(mut command: Command) -> impl FnMut() -> Result<()> {
    move || output(&mut command).map(drop)
}

type Ratios = (Vec<f64>, Vec<f64>);

fn scans(
    lab: &Lab,
    title: &str,
    dir: &Path,
    queries: &[Query],
    rounds: usize,
) -> Result<Option<Ratios>> {
    let (mut to_unsorted, mut to_sorted) = (Vec::new(), Vec::new());
    for (name, args) in queries.iter().filter(|(name, _)| lab.wants(&format!("{title}, {name}"))) {
        let mut ours = lab.fossick(dir, &[&["grep"], *args].concat());
        let mut sorted = lab.rg(dir, &[&["--sort", "path"], *args].concat());
        ensure!(output(&mut ours)? == output(&mut sorted)?, "{name}: the answers differ");
        let [ours, unsorted, sorted] =
            race(rounds, [&mut runs(ours), &mut runs(lab.rg(dir, args)), &mut runs(sorted)])?;
        let ratios = (unsorted / ours, sorted / ours);
        println!(
            "{title}, {name:12} {ours:7.1} ms | rg {unsorted:7.1} ms {:5.2}× | sorted {sorted:7.1} ms {:5.2}×",
            ratios.0, ratios.1
        );
        to_unsorted.push(ratios.0);
        to_sorted.push(ratios.1);
    }
    Ok((!to_sorted.is_empty()).then_some((to_unsorted, to_sorted)))
}

/// Does what `| head -200` does, and waits for the command to end, as a shell would.
fn head(command: &mut Command) -> Result<Vec<Vec<u8>>> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let pipe = BufReader::new(child.stdout.take().context("no pipe")?);
    let lines = pipe.split(b'\n').take(200).collect::<Result<_, _>>()?;
    child.wait()?;
    Ok(lines)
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
        ensure!(head(&mut ours)? == head(&mut sorted)?, "{word}: the answers differ");
        let [ours, sorted, unsorted] = race(
            31,
            [&mut || head(&mut ours).map(drop), &mut || head(&mut sorted).map(drop), &mut || {
                head(&mut unsorted).map(drop)
            }],
        )?;
        println!(
            "first 200 lines, {word:10} {ours:6.1} ms | rg sorted {sorted:6.1} ms {:5.2}× | unsorted {unsorted:6.1} ms {:5.2}×",
            sorted / ours,
            unsorted / ours
        );
        ratios.push(sorted / ours);
    }
    if !ratios.is_empty() {
        at_least("rg --sort path | head ÷ ours, geometric mean", geometric_mean(&ratios), 2.0);
    }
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
