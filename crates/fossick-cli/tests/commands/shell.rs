//! A small tree to run the binary in.

use std::process::Command;

pub(crate) struct Shell(pub(crate) tempfile::TempDir);

impl Shell {
    pub(crate) fn new() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(shell.0.path().join("d")).unwrap();
        shell.write("a.rs", "kiwi\nx\ny\nz\nKiwi kiwis\n");
        shell.write("d/b.py", "fig\r\nkiwi\r\n");
        shell.write("out.log", "kiwi");
        shell.write(".gitignore", "*.log");
        shell
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        std::fs::write(self.0.path().join(path), text).unwrap();
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fossick"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// The exit status, stdout and stderr.
    pub(crate) fn run(&self, args: &[&str]) -> (i32, String, String) {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }
}
