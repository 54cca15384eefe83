//! grep over a folder of PDFs, against `pdftotext` piped to rg on every core.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fossick::{Engine, Tools};
use serde_json::json;

use super::cold::runs;
use crate::chart::{Row, record};
use crate::lab::{Lab, command, output, sorted_lines};
use crate::measure::{at_least, race};

const WORDS: [&str; 3] = ["estuary", "Copyright", "[Ff]igure"];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let scratch = lab.scratch()?;
    let python = lab.python();
    output(
        command(python, scratch.path(), &[]).arg(Lab::peer_script("documents.py")).arg("folder"),
    )?;
    let chosen = std::env::var_os("FOSSICK_BENCH_PDFS").map(PathBuf::from);
    for (name, dir) in
        [("generated PDFs", Some(scratch.path())), ("chosen PDFs", chosen.as_deref())]
    {
        let Some(dir) = dir else { continue };
        let pattern = WORDS.join("|");
        let arguments = json!({"pattern": pattern, "glob": "*.pdf", "output_mode": "count"});
        let first = || lab.fossick(dir, &["call", "grep", &arguments.to_string()]);
        let peer = || {
            let script = r#"ls | grep '\.pdf$' | xargs -d '\n' -P "$(nproc)" -n 1 sh -c \
                'pdftotext -q "$2" - | "$0" -c "$1" | sed "s|^|$2:|"' "$0" "$1""#;
            let mut peer = command("sh", dir, &["-c", script]);
            peer.arg(lab.data.join("tools/bin/rg")).arg(&pattern);
            peer
        };
        // The two break lines at other places, so only the files are compared.
        let (ours, theirs) = (output(&mut first())?, output(&mut peer())?);
        let (ours, theirs) = (files_in(&ours), files_in(&theirs));
        let missed = theirs.iter().filter(|file| !ours.contains(file)).count();
        ensure!(
            !theirs.is_empty() && missed == 0,
            "{name}: {missed} of the peer's files are missing"
        );

        let tools = Tools::new(Engine::new(dir)?);
        let expected = tools.call("grep", &arguments).text;
        let mut second = || {
            ensure!(tools.call("grep", &arguments).text == expected, "the second answer differs");
            Ok(())
        };
        let [first, second, peer] = race(5, [&mut runs(first()), &mut second, &mut runs(peer())])?;
        println!(
            "{name}: {} files match; pdftotext and rg find {} in {peer:.0} ms",
            ours.len(),
            theirs.len()
        );
        at_least(&format!("a first search, {first:.0} ms; theirs ÷ ours"), peer / first, 2.0);
        at_least(&format!("a second search, {second:.1} ms; theirs ÷ ours"), peer / second, 20.0);
        if dir == scratch.path() {
            record(lab, Row::Pdfs, &[("fossick", first), ("pdftotext | rg", peer)])?;
        }
    }
    Ok(())
}

/// The paths in lines of the form `path:count`.
fn files_in(counts: &[u8]) -> Vec<&[u8]> {
    let lines = sorted_lines(counts).into_iter().filter(|line| !line.starts_with(b"["));
    lines.filter_map(|line| Some(&line[..line.iter().rposition(|&byte| byte == b':')?])).collect()
}
