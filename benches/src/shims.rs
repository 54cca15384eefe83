//! `rg` and `grep` as `fossick shims` installs them, with the real programs behind them.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::lab::{Lab, command, output};

pub(crate) struct Shims {
    /// Holds `bin`, with the shims, and the cache.
    dir: TempDir,
    real_rg: PathBuf,
    fossick: PathBuf,
}

/// A running `fossick index --watch`, which is killed when this is dropped.
pub(crate) struct Watcher(pub(crate) Child);

impl Shims {
    pub(crate) fn new(lab: &Lab) -> Result<Self> {
        let dir = lab.scratch()?;
        output(&mut lab.fossick(dir.path(), &["shims", "bin"]))?;
        Ok(Self { dir, real_rg: lab.data.join("tools/bin/rg"), fossick: lab.binary.clone() })
    }

    pub(crate) fn bin(&self) -> PathBuf {
        self.dir.path().join("bin")
    }

    /// The program `name`, by its full path, so that no time goes to looking for it.
    fn command(&self, program: &Path, name: &str, dir: &Path) -> Command {
        let mut path = OsString::from(self.bin());
        path.extend([
            ":".as_ref(),
            self.real_rg.with_file_name("").as_os_str(),
            ":/usr/bin:/bin".as_ref(),
        ]);
        let mut command = command(program, dir, &[]);
        std::os::unix::process::CommandExt::arg0(&mut command, name);
        command
            .env("PATH", path)
            .env("XDG_CACHE_HOME", self.dir.path().join("cache"))
            .env_remove("RIPGREP_CONFIG_PATH");
        command
    }

    /// `words` through our shim.
    pub(crate) fn ours(&self, dir: &Path, words: &[impl AsRef<str>]) -> Command {
        let name = words[0].as_ref();
        let mut ours = self.command(&self.bin().join(name), name, dir);
        ours.args(words[1..].iter().map(AsRef::as_ref));
        ours
    }

    /// `words` through the real program.
    pub(crate) fn real(&self, dir: &Path, words: &[impl AsRef<str>]) -> Command {
        let name = words[0].as_ref();
        let mut real = self.command(
            if name == "rg" { &self.real_rg } else { Path::new("/usr/bin/grep") },
            name,
            dir,
        );
        real.args(words[1..].iter().map(AsRef::as_ref));
        real
    }

    /// Starts a watcher of `dir` that these shims ask, and waits until it is ready.
    pub(crate) fn watch(&self, dir: &Path) -> Result<Watcher> {
        let mut command = self.command(&self.fossick, "fossick", dir);
        let mut watcher =
            Watcher(command.args(["index", "--watch"]).stdout(Stdio::piped()).spawn()?);
        let mut line = String::new();
        BufReader::new(watcher.0.stdout.take().context("no pipe")?).read_line(&mut line)?;
        ensure!(!line.is_empty(), "the watcher did not start");
        Ok(watcher)
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
