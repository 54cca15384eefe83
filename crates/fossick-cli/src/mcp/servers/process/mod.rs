//! A server's process, with all that it starts: `npx` and `uvx` are only launchers.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod family;

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::timeout;

use super::config::Launch;
use family::Family;

/// How long a server has to act on each request to end. Our own host is waiting meanwhile.
const EXIT_WAIT: Duration = Duration::from_millis(300);

pub(super) type Pipes = (ChildStdout, ChildStdin);

pub(super) struct Process(Family);

impl Process {
    pub(super) fn start(launch: &Launch) -> io::Result<(Self, Pipes)> {
        let mut command = family::command(&launch.command);
        command.args(&launch.args);
        for (name, value) in &launch.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::inherit());
        if let Some(cwd) = &launch.cwd {
            // The system's error for this reads as if the command were missing.
            if !cwd.is_dir() {
                return Err(io::Error::other("its `cwd` is not a directory"));
            }
            command.current_dir(cwd);
        }
        let mut family = Family::spawn(command)?;
        let pipes = family.take_pipes().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self(family), pipes))
    }

    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.wait().await
    }

    /// For a process whose input has been closed, which is the first request to end.
    pub(super) async fn stop(mut self) {
        let _ = timeout(EXIT_WAIT, self.wait()).await;
        #[cfg(unix)]
        {
            self.0.terminate();
            let _ = timeout(EXIT_WAIT, self.wait()).await;
        }
        self.0.kill();
        let _ = timeout(EXIT_WAIT, self.wait()).await;
    }
}
