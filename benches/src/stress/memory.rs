//! Inputs that are made to take memory.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;

use anyhow::{Result, ensure};
use fossick_search::Grep;

use super::within;
use crate::lab::{Lab, cold_engine};
use crate::measure::{at_most, millis, own_megabytes, peak_megabytes};

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let scratch = lab.scratch()?;
    let path = |name: &str| scratch.path().join(name);
    ["bundles", "rules", "odd-rules", "names"]
        .iter()
        .try_for_each(|dir| fs::create_dir(path(dir)))?;
    fs::write(path("bundles/0"), "a".repeat(60 << 20) + "kiwi\n")?;
    (1..8)
        .try_for_each(|copy| fs::hard_link(path("bundles/0"), path(&format!("bundles/{copy}"))))?;
    fs::write(path("blank"), "\r\n".repeat(10 << 20))?;
    let sparse = File::create(path("sparse"))?;
    sparse
        .write_all_at("kiwi".repeat(3000).as_bytes(), 0)
        .and_then(|()| sparse.set_len(4 << 30))?;
    fs::write(
        path("rules/.ignore"),
        (0..49_000).map(|it| format!("*{it}*[ab]*\n")).collect::<String>(),
    )?;
    fs::write(
        path("odd-rules/.ignore"),
        (0..750).map(|it| format!("*{it}*{{a,b}}[!c]\n")).collect::<String>(),
    )?;
    for file in 0..600_u64 {
        let word =
            |at: u64| format!("{:048b}", (file * 5 + at).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 16);
        fs::write(path("names").join((0..5).map(word).collect::<String>()), "")?;
    }
    let ends: Vec<_> = (0..60).map(|end| format!("c{end}")).collect();
    let exploding = format!("*1{}{{{}}}*", "?".repeat(16), ends.join(","));
    let (log, classes) = (lab.log()?.to_string_lossy().into_owned(), r"\pL".repeat(10_900));
    let mut worst = 0.0_f64;
    for (name, args) in [
        ("eight lines of 60 MB, on eight threads", &["-j8", "kiwi", "bundles"][..]),
        ("the same, as context", &["-j8", "-U", "-C9", r"kiwi\n", "bundles"]),
        ("each character of such a line", &["-o", "a", "bundles/0"]),
        ("ten million matching lines in one multiline file", &["-U", r"\n", "blank"]),
        ("a sparse file of 4 GB", &["-U", r"kiwi\s", "sparse"]),
        ("every line of a 1 GB log", &["request", &log]),
        ("a pattern that compiles to gigabytes", &[r"\w{5000}", "rules"]),
        ("32 KB of Unicode classes", &["-S", &classes, "rules"]),
        ("49,000 ignore rules", &["kiwi", "rules"]),
        ("750 ignore rules that need a regex", &["kiwi", "odd-rules"]),
        ("60 globs whose DFAs have 65,000 states", &["-j8", "-g", &exploding, "kiwi", "names"]),
    ] {
        let (time, (peak, errors)) =
            millis(|| peak_megabytes(&lab.fossick(scratch.path(), &[&["grep"], args].concat())))?;
        println!(
            "{name}: {peak:.0} MB, {time:.0} ms {}",
            errors.lines().next().unwrap_or_default()
        );
        worst = worst.max(peak);
    }
    at_most("peak MB", worst, 512.0);

    let (engine, before) = (cold_engine(scratch.path())?, own_megabytes("VmRSS")?);
    ensure!(
        engine.grep(&Grep { max_line_chars: Some(500), ..within("bundles", "kiwi") })?.files.len()
            == 8
    );
    at_most(
        "MB that an idle engine keeps after those lines",
        own_megabytes("VmRSS")? - before,
        // Half of one such line.
        30.0,
    );
    Ok(())
}
