//! On Windows, a tree of processes is a job object, which the system kills when we exit in any way.

use std::process::ExitStatus;
use std::{env, io};

use process_wrap::tokio::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};
use tokio::process::Command;

use super::Pipes;
use crate::config::Launch;

pub(super) struct ProcessTree(Box<dyn ChildWrapper>);

/// Looks the command up as Unix would: on the server's own `PATH`, or from its own directory. `Command`
/// looks from ours, and only for an `.exe`, though `npx` is `npx.cmd`.
pub(super) fn command(launch: &Launch) -> Command {
    let path = match launch.env.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("PATH")) {
        Some((_, own)) => own.as_ref().map(Into::into),
        None => env::var_os("PATH"),
    };
    let dir = env::current_dir().unwrap_or_default().join(launch.cwd.clone().unwrap_or_default());
    let program = which::which_in(&launch.command, path, dir);
    Command::new(program.unwrap_or_else(|_| launch.command.as_str().into()))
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
