//! The README's chart. Suites record their headline times, and `just chart` draws them.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::lab::{Lab, output};
use crate::measure::race;

/// How much slower one fixed scan by rg may be after one row than after another. Past that, the
/// machine was busy, and a ratio could flatter us.
const MAX_DRIFT: f64 = 1.2;

const WIDTH: usize = 760;
const LINE_HEIGHT: usize = 20;
const BAR_START: f64 = 130.0;
const LONGEST_BAR: f64 = 460.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Row {
    RealGreps,
    Scan,
    Evicted,
    Warm,
    Watch,
    Pdfs,
}

const TITLES: [(Row, &str); 6] = [
    (
        Row::RealGreps,
        "Agents' real greps on small projects, by a running MCP server with its index",
    ),
    (Row::Scan, "Full scans of the Linux kernel, by a fresh process with no index"),
    (Row::Evicted, "One such scan, with the files' data not in memory"),
    (Row::Warm, "Selective searches of the kernel, by a running MCP server with its index"),
    (Row::Watch, "The same with --watch"),
    (Row::Pdfs, "A search of 100 generated PDFs, by a fresh process"),
];

fn path_of(lab: &Lab, row: Row) -> PathBuf {
    lab.data.join(format!("chart-{row:?}.json"))
}

/// Keeps each program's milliseconds for the chart, with ours first. It also times one fixed scan by
/// rg, which shows how busy the machine is.
pub(crate) fn record(lab: &Lab, row: Row, times: &[(&str, f64)]) -> Result<()> {
    // An experiment with another build must not reach the README.
    if lab.is_other_build {
        return Ok(());
    }
    let mut scan = lab.rg(&lab.kernel, &["PM_RESUME"]);
    let [fixed_scan] = race(5, [&mut || output(&mut scan).map(drop)])?;
    Ok(std::fs::write(path_of(lab, row), serde_json::to_vec(&(fixed_scan, times))?)?)
}

pub(crate) fn draw(lab: &Lab, svg: &Path) -> Result<()> {
    let (mut shapes, mut y, mut fixed_scans) = (String::new(), 0, Vec::new());
    for (row, title) in TITLES {
        let recorded = std::fs::read(path_of(lab, row)).with_context(|| {
            format!(
                "`just bench` has not timed this: {title}. \
                 The chart needs FOSSICK_BENCH_REPLAY and FOSSICK_BENCH_TGREP"
            )
        })?;
        let (fixed_scan, times): (f64, Vec<(String, f64)>) = serde_json::from_slice(&recorded)?;
        println!("rg's fixed scan took {fixed_scan:.0} ms after: {title}");
        fixed_scans.push(fixed_scan);
        y += LINE_HEIGHT * 3 / 2;
        writeln!(shapes, r#"<text x="16" y="{y}" font-weight="bold">{title}</text>"#)?;
        draw_bars(&mut shapes, &mut y, &times)?;
    }
    fixed_scans.sort_by(f64::total_cmp);
    let drift = fixed_scans[fixed_scans.len() - 1] / fixed_scans[0];
    ensure!(drift <= MAX_DRIFT, "rg was not steady: run `just bench` again on an idle machine");

    let height = y + LINE_HEIGHT;
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" rx="6" fill="white"/>
{shapes}</svg>
"#
    );
    Ok(std::fs::write(svg, text)?)
}

/// One bar for each program, on a scale that ends at the slowest.
fn draw_bars(shapes: &mut String, y: &mut usize, times: &[(String, f64)]) -> Result<()> {
    let slowest = times.iter().map(|(_, time)| *time).fold(0.0, f64::max);
    let ours = times[0].1;
    for (index, (name, time)) in times.iter().enumerate() {
        let mut label = format!("{} ms", rounded(*time));
        let mut colour = "#0969da";
        if index > 0 {
            write!(label, ", {}× as long", rounded(time / ours))?;
            colour = "#afb8c1";
        }
        *y += LINE_HEIGHT;
        let width = LONGEST_BAR * time / slowest;
        let (top, name_end, label_start) = (*y - 12, BAR_START - 8.0, BAR_START + width + 8.0);
        writeln!(
            shapes,
            r#"<text x="{name_end}" y="{y}" text-anchor="end">{name}</text>
<rect x="{BAR_START}" y="{top}" width="{width:.1}" height="15" fill="{colour}"/>
<text x="{label_start:.1}" y="{y}">{label}</text>"#
        )?;
    }
    Ok(())
}

fn rounded(value: f64) -> String {
    let decimals = match value {
        ..1.0 => 2,
        ..10.0 => 1,
        _ => 0,
    };
    format!("{value:.decimals$}")
}
