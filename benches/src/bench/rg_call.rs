//! The rg command that does what a call of the grep or glob tool does.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::lab::{Lab, command, head, output};
use crate::measure::millis;

const PATH_NAMES: [&str; 3] = ["path", "paths", "file_path"];

pub(super) struct RgCall {
    root: PathBuf,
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
        let output_mode = output_mode(root, arguments);
        let shows_lines = output_mode == "content";
        let (mode, limit): (&[&str], _) = match (tool, output_mode) {
            ("glob", _) => (&["--files", "--no-ignore"], 100),
            (_, "content") => (&["-nH"], 200),
            (_, "count") => (&["-cH"], 500),
            _ => (&["-l"], 500),
        };
        let mut call = Self {
            root: root.to_owned(),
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
                _ if PATH_NAMES.contains(&&**name) && root.join(&text).is_dir() => {
                    call.dir = root.join(&text);
                    call.prefix = without_dot(&text).into();
                }
                _ if PATH_NAMES.contains(&&**name) => file = Some(text),
                "type" => call.args.push(format!("--type={text}")),
                "-A" | "-B" | "-C" if shows_lines => call.args.push(format!("{name}{text}")),
                "context" if shows_lines => call.args.push(format!("-C{text}")),
                "output_mode" | "-l" | "-n" | "-A" | "-B" | "-C" | "context" => {}
                _ if value == false => {}
                "-i" if tool == "glob" => call.args.push("--glob-case-insensitive".into()),
                "-i" | "-o" | "-v" => call.args.push(name.clone()),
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
        let (ours, mut theirs) = (entries_in(data), self.entries(lab)?);
        if data["end"] == "complete" {
            let expected = theirs.len().saturating_sub(self.offset);
            ensure!(ours.len() == expected, "{} entries, to rg's {expected}", ours.len());
        } else {
            ensure!(!ours.is_empty(), "the page is empty");
        }
        if self.is_by_time {
            theirs = self.newest_first(lab, theirs)?;
        }
        let page = theirs.get(self.offset..self.offset + ours.len());
        ensure!(ours.is_empty() || page == Some(&ours), "the entries are not rg's, in order");
        Ok(())
    }

    /// Puts rg's `entries` in the order that the tools promise. rg breaks ties between equal times
    /// in no fixed way, and does not put ignored files last.
    fn newest_first(&self, lab: &Lab, entries: Vec<Entry>) -> Result<Vec<Entry>> {
        let unignored = if self.args[0] == "--files" { Some(self.unignored(lab)?) } else { None };
        let mut ranked: Vec<(bool, Reverse<SystemTime>, Entry)> = Vec::new();
        for entry in entries {
            let is_ignored = unignored.as_ref().is_some_and(|paths| !paths.contains(&entry.0));
            let modified = self.root.join(&entry.0).metadata()?.modified()?;
            ranked.push((is_ignored, Reverse(modified), entry));
        }
        ranked.sort();
        Ok(ranked.into_iter().map(|(_, _, entry)| entry).collect())
    }

    /// What rg does not ignore, and what git tracks.
    fn unignored(&self, lab: &Lab) -> Result<HashSet<PathBuf>> {
        let mut printed = output(&mut lab.rg(&self.root, &["--files", "--null", "."]))?;
        if self.root.join(".git").exists() {
            printed.extend(output(&mut command("git", &self.root, &["ls-files", "-z"]))?);
        }
        let printed = String::from_utf8_lossy(&printed);
        Ok(printed.split_terminator('\0').map(|path| without_dot(path).to_owned()).collect())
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

/// The mode that grep's `arguments` give or imply.
fn output_mode<'a>(root: &Path, arguments: &'a Value) -> &'a str {
    let is_given = |name: &&str| !arguments[name].is_null() && arguments[name] != false;
    let is_file = |name: &&str| arguments[name].as_str().is_some_and(|it| root.join(it).is_file());
    let implies_lines =
        ["-A", "-B", "-C", "context", "-o"].iter().any(is_given) || PATH_NAMES.iter().any(is_file);
    match arguments["output_mode"].as_str() {
        Some(mode) => mode,
        None if implies_lines && !is_given(&"-l") => "content",
        None => "files_with_matches",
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
