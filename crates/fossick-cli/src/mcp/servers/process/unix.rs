//! On Unix, a family of processes is a process group.

use std::io;
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};

use super::Pipes;

/// Ends its own group when its input closes, as it does even if we are killed outright. Linux's
/// parent-death signal would reach only the launcher, and macOS has none.
const WATCHDOG: &str = "trap '' TERM; read -r line; kill -s TERM 0; sleep 1; kill -s KILL 0";

pub(super) struct Family {
    leader: Child,
    group: Pid,
    /// As a member, it also keeps the group's number from being reused before we signal it.
    /// A system with no shell does without.
    _watchdog: Option<Child>,
}

pub(super) fn command(program: &str) -> Command {
    Command::new(program)
}

impl Family {
    pub(super) fn spawn(mut command: Command) -> io::Result<Self> {
        let leader = command.process_group(0).spawn()?;
        let group = leader.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let group = group.ok_or_else(|| io::Error::other("it has no process id"))?;
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG])
            .process_group(group.as_raw_nonzero().get())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        Ok(Self { leader, group, _watchdog: watchdog.ok() })
    }

    pub(super) fn take_pipes(&mut self) -> Option<Pipes> {
        self.leader.stdout.take().zip(self.leader.stdin.take())
    }

    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }

    pub(super) fn terminate(&mut self) {
        self.signal(Signal::TERM);
    }

    pub(super) fn kill(&mut self) {
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        // It fails when nobody is left.
        let _ = kill_process_group(self.group, signal);
    }
}
