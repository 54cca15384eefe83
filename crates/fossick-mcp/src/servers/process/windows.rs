//! On Windows, a tree of processes is a job object, which the system kills when we exit in any way.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::process::Command;

use super::Pipes;

pub(super) struct ProcessTree(Box<dyn ChildWrapper>);

/// `Command` looks only for an `.exe`, and `npx` is `npx.cmd`.
pub(super) fn command(program: &str) -> Command {
    Command::new(which::which(program).unwrap_or_else(|_| program.into()))
}

impl ProcessTree {
    pub(super) fn spawn(command: Command) -> io::Result<(Self, Pipes)> {
        let mut child = CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        let pipes = child.stdout().take().zip(child.stdin().take());
        Ok((Self(child), pipes.ok_or(io::ErrorKind::BrokenPipe)?))
    }

    /// For the first process, not for the whole job.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }

    pub(super) fn kill(&mut self) {
        // It fails if every process has already exited.
        let _ = self.0.start_kill();
    }
}
