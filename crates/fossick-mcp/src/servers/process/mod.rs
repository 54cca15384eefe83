//! A server's process, and the processes that it starts. They are stopped together, since `npx`
//! and `uvx` only launch the real server.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod tree;

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::timeout;

use crate::config::Launch;
use tree::ProcessTree;

/// How long a server has to act on each request to end. Our own host is waiting meanwhile.
const EXIT_WAIT: Duration = Duration::from_millis(300);

pub(super) type Pipes = (ChildStdout, ChildStdin);

pub(super) struct Process(ProcessTree);

impl Process {
    pub(super) fn start(launch: &Launch) -> io::Result<(Self, Pipes)> {
        let mut command = tree::command(launch);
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
        let (tree, pipes) = ProcessTree::spawn(command)?;
        Ok((Self(tree), pipes))
    }

    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.wait().await
    }

    /// Close the process's input first, which asks it to exit. This then asks again, and kills it.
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
