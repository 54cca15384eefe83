//! Every feature through every way of calling it, on a small and a large input, in one table.
//!
//! Each time is of a newly started host, just after another small call, so no cache holds its answer.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::rg_call::RgCall;
use crate::host::{Host, Way};
use crate::lab::{Lab, command, output};
use crate::measure::{millis, percentile};

const ROUNDS: usize = 3;

struct Row {
    name: String,
    root: PathBuf,
    tool: &'static str,
    arguments: Value,
    catalog: Option<PathBuf>,
    /// For grep and glob, the peer is rg.
    peer: Option<Command>,
}

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let scratch = lab.scratch()?;
    output(
        command(lab.python(), scratch.path(), &[])
            .arg(Lab::peer_script("documents.py"))
            .arg("wide"),
    )?;
    std::fs::hard_link(lab.log()?, scratch.path().join("large.log"))?;
    let mut rows = Vec::new();
    for (size, path, offset) in [("small", "django/db/models/sql", 1000), ("large", ".", 100_000)] {
        rows.extend(searches(lab, size, path, offset));
        rows.extend(reads(scratch.path(), size));
    }
    rows.sort_by_key(|row| row.tool);

    let ways = Way::installed(lab, &[Way::Rust, Way::Binary, Way::Mcp, Way::Node, Way::Python]);
    let heads: String = ways.iter().map(|way| format!("{:>9}", format!("{way:?}"))).collect();
    println!("{:30}{heads}{:>9}  peer ÷ binary", "ms", "peer");
    for row in rows.into_iter().filter(|row| lab.wants(&row.name)) {
        print_row(lab, &ways, row)?;
    }
    Ok(())
}

fn searches(lab: &Lab, size: &str, path: &str, offset: usize) -> Vec<Row> {
    let lines = |mut arguments: Value| {
        arguments["output_mode"] = "content".into();
        ("grep", arguments)
    };
    let calls = [
        ("files", ("grep", json!({"pattern": "EmptyResultSet"}))),
        ("count", ("grep", json!({"pattern": "EmptyResultSet", "output_mode": "count"}))),
        ("content", lines(json!({"pattern": "EmptyResultSet"}))),
        ("-i", lines(json!({"pattern": "fullresultset", "-i": true}))),
        ("word", lines(json!({"pattern": "klass_info", "word": true}))),
        ("-o", lines(json!({"pattern": r"\w+ResultSet", "-o": true}))),
        ("type", lines(json!({"pattern": "EmptyResultSet", "type": "py"}))),
        ("context", lines(json!({"pattern": "raise FullResultSet", "-C": 5}))),
        (
            "multiline",
            lines(json!({"pattern": r"except EmptyResultSet:\s+\w+", "multiline": true})),
        ),
        ("sort: modified", ("grep", json!({"pattern": "EmptyResultSet", "sort": "modified"}))),
        ("deep offset", lines(json!({"pattern": "self", "offset": offset}))),
        ("dense", lines(json!({"pattern": "e", "head_limit": 2000}))),
        ("newest", ("glob", json!({"pattern": "**/*.py"}))),
        ("by path", ("glob", json!({"pattern": "**/*.py", "sort": "path"}))),
        ("one name", ("glob", json!({"pattern": "**/where.py"}))),
    ];
    let mut rows = Vec::new();
    for (name, (tool, mut arguments)) in calls {
        arguments["path"] = path.into();
        let (name, root) = (format!("{tool} {name}, {size}"), lab.django.clone());
        rows.push(Row { name, root, tool, arguments, catalog: None, peer: None });
    }
    rows
}

/// The rows over the files that `documents.py wide` has put in `dir`.
fn reads(dir: &Path, size: &str) -> Vec<Row> {
    let row = |name, tool, arguments| {
        let (name, root) = (format!("{name}, {size}"), dir.to_owned());
        Row { name, root, tool, arguments, catalog: None, peer: None }
    };
    let read = |name, extension: &str, mut arguments: Value, peer: &[&str]| {
        let file = format!("{size}.{extension}");
        let args: Vec<_> =
            peer.iter().map(|&arg| if arg == "FILE" { &file } else { arg }).collect();
        let peer = args.split_first().map(|(program, args)| command(program, dir, args));
        arguments["target_file"] = file.into();
        Row { peer, ..row(name, "read_file", arguments) }
    };
    let pages = if size == "small" { "1" } else { "10" };
    let pdf_text = json!({"format": "text", "pages": format!("1-{pages}")});
    vec![
        read("read text", "log", json!({}), &["head", "-n1000", "FILE"]),
        // To number the last lines is to count them all.
        read("read the end", "log", json!({"offset": -50}), &["wc", "-l", "FILE"]),
        read("read PDF text", "pdf", pdf_text, &["pdftotext", "-l", pages, "FILE", "-"]),
        read("read PDF pages", "pdf", json!({"pages": format!("1-{pages}")}), &[]),
        read("read JPEG", "jpg", json!({}), &[]),
        read("read PNG", "png", json!({}), &[]),
        read("read notebook", "ipynb", json!({}), &[]),
        read("read DOCX", "docx", json!({}), &[]),
        read("read PPTX", "pptx", json!({}), &[]),
        read("read XLSX", "xlsx", json!({}), &[]),
        Row {
            catalog: Some(dir.join(format!("{size}.json"))),
            ..row("search_tool", "search_tool", json!({"query": "chart the depth of a harbour"}))
        },
    ]
}

fn print_row(lab: &Lab, ways: &[Way], mut row: Row) -> Result<()> {
    let mut rg = None;
    if matches!(row.tool, "grep" | "glob") {
        let call = RgCall::new(&row.root, row.tool, &row.arguments)?;
        call.check(lab, &lab.call_as_json(&row.root, row.tool, &row.arguments)?["data"])?;
        rg = Some(call);
    }
    let (mut times, mut peer_times) = (vec![Vec::new(); ways.len()], Vec::new());
    let mut expected = None;
    for _ in 0..ROUNDS {
        for (&way, times) in ways.iter().zip(&mut times) {
            let mut host = Host::start(lab, way, &row.root, row.catalog.as_deref())?;
            match row.catalog {
                Some(_) => host.call("search_tool", &json!({"query": "beacon"}))?,
                None => host.call("glob", &json!({"pattern": "./absent"}))?,
            };
            let (time, text) = host.call(row.tool, &row.arguments)?;
            ensure!(!text.starts_with("Error"), "{}, {way:?}: {text}", row.name);
            let expected = expected.get_or_insert_with(|| text.clone());
            ensure!(text == *expected, "{}, {way:?}: the answers differ", row.name);
            times.push(time);
        }
        if let Some(rg) = &rg {
            peer_times.push(rg.time(lab)?);
        } else if let Some(peer) = &mut row.peer {
            peer_times.push(millis(|| output(peer))?.0);
        }
    }
    let times: Vec<_> = times.into_iter().map(|times| percentile(times, 50)).collect();
    let mut cells: String = times.iter().map(|time| format!("{time:9.2}")).collect();
    if !peer_times.is_empty() {
        let (peer, binary) = (percentile(peer_times, 50), times[1]);
        let mark = if peer < binary { "  SLOWER" } else { "" };
        cells += &format!("{peer:9.2}  {:5.2}×{mark}", peer / binary);
    }
    println!("{:30}{cells}", row.name);
    Ok(())
}
