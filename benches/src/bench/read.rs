//! `fossick read` against wc, poppler and Pillow.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;

use super::cold::runs;
use crate::lab::{Lab, command, output};
use crate::measure::{at_least, at_most, peak_megabytes, percentile, race};

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let (scratch, python) = (lab.scratch()?, lab.python());
    let dir = scratch.path();
    output(command(&python, dir, &[]).arg(Lab::peer_script("documents.py")).arg("make"))?;
    let read = |args: &[&str]| lab.fossick(dir, &[&["read"], args].concat());

    let log = lab.log()?.to_string_lossy().into_owned();
    std::fs::write(dir.join("small.log"), output(&mut command("head", dir, &["-n2000", &log]))?)?;
    let [big, small] = race(101, [&mut runs(read(&[&log])), &mut runs(read(&["small.log"]))])?;
    println!("first 1,000 lines of 1 GB {big:.2} ms | of a small file {small:.2} ms");
    let tail = || read(&[&log, "--offset", "-1000"]);
    let [ours, wc] = race(9, [&mut runs(tail()), &mut runs(command("wc", dir, &["-l", &log]))])?;
    at_most(&format!("last 1,000 lines, {ours:.0} ms; ours ÷ wc -l"), ours / wc, 1.5);
    at_most("peak MB", peak_megabytes(&tail())?.0.max(peak_megabytes(&read(&[&log]))?.0), 20.0);

    let chosen = std::env::var_os("FOSSICK_BENCH_PDF").map(PathBuf::from);
    for pdf in [dir.join("made.pdf")].iter().chain(&chosen) {
        let (pdf, name) = (&*pdf.to_string_lossy(), pdf.file_name().unwrap_or_default());
        // The default budget would end the answer after a few pages.
        let render = |to: &str| {
            read(&[pdf, "--pages", "1-15", "--max-bytes", "99999999", "--save-images", to])
        };
        let pages = tempfile::tempdir_in(dir)?;
        output(&mut render(&pages.path().to_string_lossy()))?;
        let size = output(
            command(&python, pages.path(), &[]).arg(Lab::peer_script("documents.py")).arg("size"),
        )?;
        let [width, height]: [String; 2] = serde_json::from_slice(&size)?;
        let poppler =
            ["-jpeg", "-l", "15", "-scale-to-x", &width, "-scale-to-y", &height, pdf, "page"];
        let mut ours = || runs(render(&tempfile::tempdir_in(dir)?.path().to_string_lossy()))();
        let [ours, theirs] = race(7, [&mut ours, &mut runs(command("pdftoppm", dir, &poppler))])?;
        at_least(
            &format!("{name:?}, 15 pages at {width}×{height}, {ours:.0} ms; pdftoppm ÷ ours"),
            theirs / ours,
            1.5,
        );

        let mut text = read(&[pdf, "--pages", "1-15", "--format", "text"]);
        text.args(["--max-chars", "9999999", "--max-tokens", "9999999"]);
        let mut poppler = command("pdftotext", dir, &["-l", "15", pdf, "-"]);
        at_least(
            "% of pdftotext's words",
            recall(&output(&mut text)?, &output(&mut poppler)?),
            98.0,
        );
        let [ours, theirs] = race(15, [&mut runs(text), &mut runs(poppler)])?;
        at_least(&format!("{name:?}, text, {ours:.0} ms; pdftotext ÷ ours"), theirs / ours, 1.5);
    }

    // Pillow times itself, so that Python's start does not count against it. Ours counts.
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..9 {
        let [ours] = race(1, [&mut runs(read(&["photo.jpg"]))])?;
        let pillow =
            output(command(&python, dir, &[]).arg(Lab::peer_script("documents.py")).arg("scale"))?;
        let [full, draft]: [f64; 2] = serde_json::from_slice(&pillow)?;
        times.iter_mut().zip([ours, full, draft]).for_each(|(times, time)| times.push(time));
    }
    let [ours, full, draft] = times.map(|times| percentile(times, 50));
    at_least(&format!("12-megapixel JPEG, {ours:.0} ms; Pillow ÷ ours"), full / ours, 1.0);
    println!("Pillow, told to decode at half size, ÷ ours: {:.2}", draft / ours);
    Ok(())
}

fn recall(ours: &[u8], theirs: &[u8]) -> f64 {
    let [ours, theirs] = [ours, theirs].map(String::from_utf8_lossy);
    let mut unused = HashMap::<_, i64>::new();
    let ours = ours.replace('→', " ");
    ours.split_whitespace().for_each(|word| *unused.entry(word).or_default() += 1);
    let found = theirs.split_whitespace().filter(|word| {
        let left = unused.entry(word).or_default();
        *left -= 1;
        *left >= 0
    });
    100.0 * found.count() as f64 / theirs.split_whitespace().count() as f64
}
