//! A shell command, as a host gives it.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use fossick_search::{CancelToken, Engine};

use crate::environment::Environment;
use crate::search::{Plan, Program};
use crate::{NotMine, words};

/// One `rg` or `grep` command. It runs as if it had no standard input, and its output were a pipe.
#[derive(Clone, Debug)]
pub struct ShellCommand {
    /// The program's name, `rg` or `grep`, and then its arguments.
    pub words: Vec<OsString>,
    /// The directory that the command runs in: absolute, or relative to the engine's root. Default:
    /// the root.
    pub dir: PathBuf,
    /// Lets another thread end the command, which then has the status 2.
    pub cancel: Option<CancelToken>,
}

impl ShellCommand {
    /// The command with these words, in the engine's root.
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self {
            words: words.into_iter().map(Into::into).collect(),
            dir: PathBuf::new(),
            cancel: None,
        }
    }

    /// The command that a POSIX shell would make of `line`. It refuses a line that needs more of a
    /// shell than its quotes: a pipe, a redirection, a variable or a wildcard.
    pub fn parse(line: &str) -> Result<Self, NotMine> {
        Ok(Self::new(words::split(line)?))
    }

    /// Writes what the program would, and returns its exit status.
    ///
    /// The engine's policy and deadline hold. A command that names a path which the policy refuses is
    /// [`NotMine`]. What a walk leaves out for the policy, or for lack of time, is said on `stderr`.
    /// Like the real programs, it searches secret files, and those that agents' ignore files only skip.
    pub fn run(
        &self,
        engine: &Engine,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<u8, NotMine> {
        let (name, args) =
            self.words.split_first().ok_or_else(|| NotMine::new("there is no command"))?;
        let program =
            Program::named(name).ok_or_else(|| NotMine::new("the program is not rg or grep"))?;
        let token = engine.start_clock(None, self.cancel.as_ref());
        let environment = Environment::of_host(engine, &self.dir, token)?;
        Plan::new(program, args, &environment)?.run(engine, stdout, stderr)
    }
}
