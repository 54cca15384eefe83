//! A small tree to run the binary in.

use std::process::Command;

/// The variable that holds the home directory.
pub(crate) const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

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
        (output.status.code().unwrap(), with_unix_paths(text(output.stdout)), text(output.stderr))
    }
}

/// `printed`, with `/` before the names of the tests' files. On Windows, `grep` prints `\`, as rg does.
pub(crate) fn with_unix_paths(mut printed: String) -> String {
    if cfg!(windows) {
        for name in ["a.rs", "b.py", "c.py"] {
            for separator in [r"\\", r"\"] {
                printed = printed.replace(&format!("{separator}{name}"), &format!("/{name}"));
            }
        }
    }
    printed
}
