//! On Windows, a family of processes is a job, which the system ends with us however we end.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::process::Command;

use super::Pipes;

pub(super) struct Family(Box<dyn ChildWrapper>);

/// `Command` looks only for an `.exe`, and `npx` is `npx.cmd`.
pub(super) fn command(program: &str) -> Command {
    Command::new(which::which(program).unwrap_or_else(|_| program.into()))
}

impl Family {
    pub(super) fn spawn(command: Command) -> io::Result<Self> {
        CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn().map(Self)
    }

    pub(super) fn take_pipes(&mut self) -> Option<Pipes> {
        self.0.stdout().take().zip(self.0.stdin().take())
    }

    /// For the first process, not for the whole job.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.0.inner_mut().wait().await
    }

    pub(super) fn kill(&mut self) {
        // It fails when nobody is left.
        let _ = self.0.start_kill();
    }
}
