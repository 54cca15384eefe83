//! Where the corpora and the programs are.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use fossick_search::{Config, Engine};
use serde_json::Value;

pub(crate) struct Lab {
    pub(crate) data: PathBuf,
    pub(crate) kernel: PathBuf,
    pub(crate) django: PathBuf,
    pub(crate) binary: PathBuf,
    /// Whether `binary` was named, and is not the one that was built with this program.
    pub(crate) is_other_build: bool,
    filter: Option<String>,
}

impl Lab {
    pub(crate) fn new(data: &Path, filter: Option<String>) -> Result<Self> {
        let data = data.canonicalize().context("run benches/setup.sh first")?;
        let other_build = std::env::var_os("FOSSICK_BENCH_BINARY");
        let is_other_build = other_build.is_some();
        let binary = match other_build {
            Some(path) => std::path::absolute(path)?,
            None => std::env::current_exe()?.with_file_name("fossick"),
        };
        Ok(Self {
            kernel: data.join("linux"),
            django: data.join("django"),
            data,
            binary,
            is_other_build,
            filter,
        })
    }

    /// Whether the row called `name` was asked for.
    pub(crate) fn wants(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| name.contains(filter))
    }

    pub(crate) fn fossick(&self, dir: &Path, args: &[&str]) -> Command {
        fossick(&self.binary, dir, args)
    }

    /// The whole result of a tool call, which may be an error's.
    pub(crate) fn call_as_json(&self, dir: &Path, tool: &str, arguments: &Value) -> Result<Value> {
        let printed =
            self.fossick(dir, &["call", "--json", tool, &arguments.to_string()]).output()?;
        Ok(serde_json::from_slice(&printed.stdout)?)
    }

    /// rg over the same files as ours. The corpora's `.git` directories hold little but the index,
    /// which rg leaves as binary, so it is spared the cost of a glob to leave them out.
    pub(crate) fn rg(&self, dir: &Path, args: &[&str]) -> Command {
        command(self.data.join("tools/bin/rg"), dir, &[&["--no-config", "--hidden"], args].concat())
    }

    /// ugrep over the same files, with rg's output. It has no `-U`, since its patterns always span lines.
    pub(crate) fn ugrep(&self, dir: &Path, args: &[&str]) -> Command {
        let flags = ["-r", "-I", "--hidden", "--ignore-files", "--min-count=1"];
        let mut ugrep = command(self.data.join("ugrep/bin/ugrep"), dir, &flags);
        ugrep.args(args.iter().filter(|arg| **arg != "-U"));
        ugrep
    }

    pub(crate) fn python(&self) -> PathBuf {
        self.data.join("venv/bin/python")
    }

    /// Runs another suite of this program in a gVisor sandbox.
    pub(crate) fn run_in_gvisor(&self, suite: &str) -> Result<()> {
        let mut sandbox = command("runsc", &self.data, &["--network=none", "do"]);
        sandbox.arg(std::env::current_exe()?).arg(&self.data).arg(suite).args(&self.filter);
        sandbox.env("FOSSICK_BENCH_BINARY", &self.binary);
        ensure!(
            sandbox.status().context("runsc is needed")?.success(),
            "the run under gVisor failed"
        );
        Ok(())
    }

    pub(crate) fn peer_script(name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(name)
    }

    /// A log of 1 GB, made on first use.
    pub(crate) fn log(&self) -> Result<PathBuf> {
        let path = self.data.join("big.log");
        if !path.exists() {
            let line = |id| {
                format!("2026-01-01T00:00:00Z INFO request {id} served in 12 ms from shard 7\n")
            };
            let lines: String = (0..100_000).map(line).collect();
            let mut file = tempfile::NamedTempFile::new_in(&self.data)?;
            (0..1_000_000_000_usize.div_ceil(lines.len()))
                .try_for_each(|_| file.write_all(lines.as_bytes()))?;
            file.persist(&path)?;
        }
        Ok(path)
    }

    /// A directory on the corpora's file system, deleted when it is dropped.
    pub(crate) fn scratch(&self) -> Result<tempfile::TempDir> {
        Ok(tempfile::tempdir_in(&self.data)?)
    }
}

/// A script that answers each line with a line.
pub(crate) struct Peer(Child, BufReader<ChildStdout>);

impl Peer {
    pub(crate) fn start(mut command: Command) -> Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Self(child, answers))
    }

    pub(crate) fn id(&self) -> u32 {
        self.0.id()
    }

    pub(crate) fn tell(&mut self, line: &str) -> Result<()> {
        // In one write, so that the script is woken once.
        Ok(self.0.stdin.as_ref().context("no pipe")?.write_all(format!("{line}\n").as_bytes())?)
    }

    pub(crate) fn ask(&mut self, question: &str) -> Result<String> {
        self.tell(question)?;
        self.answer()
    }

    pub(crate) fn answer(&mut self) -> Result<String> {
        let mut answer = String::new();
        ensure!(self.1.read_line(&mut answer)? > 0, "the script has ended");
        Ok(answer)
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.wait();
    }
}

/// An engine that builds no index and keeps no listings.
pub(crate) fn cold_engine(root: &Path) -> Result<Engine> {
    Ok(Engine::with_config(Config { update_cache: false, ..Config::new(root) })?)
}

/// The binary, kept from any index that the user has stored.
pub(crate) fn fossick(binary: &Path, dir: &Path, args: &[&str]) -> Command {
    let mut fossick = command(binary, dir, args);
    fossick.env("XDG_CACHE_HOME", binary.with_file_name("empty-cache"));
    fossick
}

pub(crate) fn command(program: impl AsRef<OsStr>, dir: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(args).current_dir(dir).stdin(Stdio::null());
    command
}

/// What `command` prints, through a pipe, as an agent would read it. Exit status 1 is "none found".
pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("{command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "{command:?}: {}: {errors}",
        output.status
    );
    Ok(output.stdout)
}

/// Does what `| head` does, and waits for the command to end, as a shell would.
pub(crate) fn head(command: &mut Command, lines: usize) -> Result<Vec<u8>> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut pipe = BufReader::new(child.stdout.take().context("no pipe")?);
    let mut text = Vec::new();
    for _ in 0..lines {
        if pipe.read_until(b'\n', &mut text)? == 0 {
            break;
        }
    }
    drop(pipe);
    child.wait()?;
    Ok(text)
}

pub(crate) fn sorted_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<_> = text.split_inclusive(|&byte| byte == b'\n').collect();
    lines.sort_unstable();
    lines
}
