//! On Unix, a tree of processes is a process group.
//!
//! A thread of ours waits for the processes. tokio would install a handler for SIGCHLD to do so,
//! and signals belong to the host.

use std::os::unix::process::CommandExt;
use std::process::{self, ExitStatus, Stdio};
use std::{io, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{ChildStdin, ChildStdout, Command};
use tokio::sync::watch;

use super::Pipes;
use crate::config::Launch;

/// A shell script that kills its own group when its input closes. That happens even if we are
/// killed with SIGKILL. Linux's parent-death signal would reach only the launcher, and macOS has
/// none.
const WATCHDOG: &str = "trap '' TERM; read -r line; kill -s TERM 0; sleep 1; kill -s KILL 0";

pub(super) struct ProcessTree {
    group: Pid,
    /// That of the first process, once it has exited.
    exit_status: watch::Receiver<Option<ExitStatus>>,
    /// Keeps the watchdog waiting. As a member of the group, the watchdog also keeps the group's
    /// number from being reused before we signal it. A system with no shell has no watchdog.
    _watchdog_input: Option<process::ChildStdin>,
}

pub(super) fn command(launch: &Launch) -> Command {
    Command::new(&launch.command)
}

impl ProcessTree {
    pub(super) fn spawn(command: Command) -> io::Result<(Self, Pipes)> {
        let mut leader = command.into_std().process_group(0).spawn()?;
        let group = Pid::from_child(&leader);
        let pipes = leader.stdout.take().zip(leader.stdin.take());
        let (output, input) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let mut watchdog = spawn_watchdog(group).ok();
        let watchdog_input = watchdog.as_mut().and_then(|watchdog| watchdog.stdin.take());

        let (sender, exit_status) = watch::channel(None);
        thread::Builder::new().name("fossick-mcp-wait".into()).spawn(move || {
            sender.send_replace(leader.wait().ok());
            drop(sender);
            if let Some(mut watchdog) = watchdog {
                // Otherwise it would stay as a zombie.
                let _ = watchdog.wait();
            }
        })?;
        let tree = Self { group, exit_status, _watchdog_input: watchdog_input };
        Ok((tree, (ChildStdout::from_std(output)?, ChildStdin::from_std(input)?)))
    }

    /// For the first process, not for the whole group.
    pub(super) async fn wait(&mut self) -> io::Result<ExitStatus> {
        // The sender is dropped once the process has exited.
        while self.exit_status.changed().await.is_ok() {}
        self.exit_status.borrow().ok_or_else(|| io::Error::other("its exit status is not known"))
    }

    pub(super) fn terminate(&mut self) {
        self.signal(Signal::TERM);
    }

    pub(super) fn kill(&mut self) {
        self.signal(Signal::KILL);
    }

    fn signal(&self, signal: Signal) {
        // It fails if every process has already exited.
        let _ = kill_process_group(self.group, signal);
    }
}

fn spawn_watchdog(group: Pid) -> io::Result<process::Child> {
    process::Command::new("/bin/sh")
        .args(["-c", WATCHDOG])
        .process_group(group.as_raw_nonzero().get())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
}
