//! The rg command that does what a call of the grep or glob tool does.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::lab::{Lab, head, output};
use crate::measure::millis;

pub(super) struct RgCall {
    /// A directory is searched from inside it, since rg's globs are relative to where it runs.
    dir: PathBuf,
    /// What the tools' paths have before rg's.
    prefix: PathBuf,
    args: Vec<String>,
    is_by_time: bool,
    offset: usize,
    limit: usize,
}

impl RgCall {
    pub(super) fn new(root: &Path, tool: &str, arguments: &Value) -> Result<Self> {
        let shows_lines = arguments["output_mode"] == "content";
        let (mode, limit): (&[&str], _) = match (tool, arguments["output_mode"].as_str()) {
            ("glob", _) => (&["--files", "--no-ignore"], 100),
            (_, Some("content")) => (&["-nH"], 200),
            (_, Some("count")) => (&["-cH"], 500),
            _ => (&["-l"], 500),
        };
        let mut call = Self {
            dir: root.to_owned(),
            prefix: PathBuf::new(),
            args: mode.iter().map(|&flag| flag.to_owned()).collect(),
            is_by_time: tool == "glob",
            offset: 0,
            limit,
        };
        let mut file = None;
        for (name, value) in arguments.as_object().context("the arguments are no object")? {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            match &**name {
                "pattern" if tool == "grep" => call.args.push(format!("--regexp={text}")),
                "pattern" | "glob" | "include" => call.args.push(format!("--glob={text}")),
                "path" if root.join(&text).is_dir() => {
                    call.dir = root.join(&text);
                    call.prefix = without_dot(&text).into();
                }
                "path" => file = Some(text),
                "type" => call.args.push(format!("--type={text}")),
                "-A" | "-B" | "-C" if shows_lines => call.args.push(format!("{name}{text}")),
                "context" if shows_lines => call.args.push(format!("-C{text}")),
                "output_mode" | "-n" | "-A" | "-B" | "-C" | "context" => {}
                _ if value == false => {}
                "-i" | "-o" => call.args.push(name.clone()),
                "literal" => call.args.push("-F".into()),
                "word" => call.args.push("-w".into()),
                "multiline" => call.args.extend(["-U".into(), "--multiline-dotall".into()]),
                "sort" => call.is_by_time = text == "modified",
                "offset" => call.offset = text.parse()?,
                "head_limit" if text == "0" => call.limit = 10_000,
                "head_limit" => call.limit = text.parse()?,
                _ => bail!("rg has no flag for `{name}`"),
            }
        }
        if call.is_by_time {
            call.args.push("--sortr=modified".into());
        }
        if file.is_none() && call.dir.join(".git").exists() {
            call.args.push("--glob=!.git".into());
        }
        call.args.extend(["--".into(), file.unwrap_or_else(|| ".".into())]);
        Ok(call)
    }

    fn command(&self, lab: &Lab, more_flags: &[&str]) -> Command {
        let mut rg = lab.rg(&self.dir, more_flags);
        rg.args(&self.args);
        rg
    }

    /// The milliseconds that rg takes. It need not sort by path, or go past the end of our page.
    pub(super) fn time(&self, lab: &Lab) -> Result<f64> {
        let mut rg = self.command(lab, &[]);
        Ok(millis(|| head(&mut rg, self.offset + self.limit))?.0)
    }

    /// Checks that `data`, from `fossick call --json`, is the same page of rg's answer.
    pub(super) fn check(&self, lab: &Lab, data: &Value) -> Result<()> {
        let (ours, theirs) = (entries_in(data), self.entries(lab)?);
        if data["end"] == "complete" {
            let expected = theirs.len().saturating_sub(self.offset);
            ensure!(ours.len() == expected, "{} entries, to rg's {expected}", ours.len());
        } else {
            ensure!(!ours.is_empty(), "the page is empty");
        }
        if self.is_by_time {
            // rg breaks ties between equal times in no fixed way.
            let theirs: HashSet<_> = theirs.iter().collect();
            ensure!(ours.iter().all(|entry| theirs.contains(entry)), "rg lacks an entry");
        } else {
            let page = theirs.get(self.offset..self.offset + ours.len());
            ensure!(ours.is_empty() || page == Some(&ours), "the entries are not rg's");
        }
        Ok(())
    }

    fn entries(&self, lab: &Lab) -> Result<Vec<Entry>> {
        let mut rg = self.command(lab, &["--null", "--sort=path", "--no-context-separator"]);
        let printed = output(&mut rg)?;
        let printed = String::from_utf8_lossy(&printed);
        let mut entries = Vec::new();
        if matches!(&*self.args[0], "-l" | "--files") {
            for path in printed.split_terminator('\0') {
                entries.push((self.prefix.join(without_dot(path)), None));
            }
            return Ok(entries);
        }
        for line in printed.lines() {
            let (path, rest) = line.split_once('\0').context("rg printed no path")?;
            let number = rest.split([':', '-']).next().unwrap_or_default();
            entries.push((self.prefix.join(without_dot(path)), Some(number.parse()?)));
        }
        Ok(entries)
    }
}

fn without_dot(path: &str) -> &Path {
    Path::new(path).strip_prefix(".").unwrap_or(Path::new(path))
}

/// A path, with a line's number or a count if the mode has one.
type Entry = (PathBuf, Option<u64>);

fn entries_in(data: &Value) -> Vec<Entry> {
    let mut entries = Vec::new();
    for file in data["files"].as_array().into_iter().flatten() {
        let path = PathBuf::from(file["path"].as_str().unwrap_or_default());
        match file["lines"].as_array() {
            Some(lines) => {
                entries.extend(lines.iter().map(|line| (path.clone(), line["number"].as_u64())));
            }
            None => entries.push((path, file["count"].as_u64())),
        }
    }
    entries
}
