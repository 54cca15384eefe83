//! A small project to serve, and the command that serves it.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

pub(crate) struct Workspace(TempDir);

impl Workspace {
    pub(crate) fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        workspace.write("notes.txt", "one\ntwo needle\nthree\n");
        workspace
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// The arguments of a grep that finds `first.txt` at once, then nothing for many minutes.
    pub(crate) fn endless_grep(&self) -> Value {
        // Without a period, the lazy DFA never meets a state twice.
        let mut random = fastrand::Rng::with_seed(1);
        let noise =
            (1..8_000_000).map(|at| if at % 3000 == 0 { b'\n' } else { random.u8(b'a'..=b'b') });
        self.write("slow/noise.txt", noise.collect::<Vec<_>>());
        self.write("slow/first.txt", "a".repeat(2001) + "!\n");
        json!({"pattern": "[ab]*a[ab]{2000}[^ab]", "path": "slow"})
    }

    /// `fossick mcp` with these flags. Unless they set one, no call meets its deadline.
    pub(crate) fn command(&self, flags: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fossick"));
        command.args(["mcp", "--timeout-ms", "3600000"]).args(flags).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.kill_on_drop(true);
        command
    }

    /// The same, with these `mcpServers`.
    pub(crate) fn command_with(&self, servers: Value, flags: &[&str]) -> Command {
        self.write("servers.json", json!({"mcpServers": servers}).to_string());
        self.command(&[&["--servers", "servers.json"], flags].concat())
    }
}
