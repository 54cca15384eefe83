//! A tree of awkward files, and running a command in it through the shims or the real program.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// The status of the programs that take the real ones' place behind the shims.
pub(crate) const HANDED_ON: i32 = 99;

/// What a command printed, and its status.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// A directory with `tree`, `home`, `shims`, and in `behind` programs that only exit with [`HANDED_ON`].
pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn empty() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for dir in ["tree", "home"] {
            fs::create_dir(project.path(dir)).unwrap();
        }
        for name in ["rg", "grep"] {
            // The shim knows GNU grep by this address.
            project
                .script(&format!("behind/{name}"), &format!("exit {HANDED_ON} # bug-grep@gnu.org"));
        }
        assert_eq!(run(project.fossick().arg("shims").arg(project.path("shims"))).status, 0);
        project
    }

    /// With files as people really save them, ignore files of every kind, and links.
    pub(crate) fn awkward() -> Self {
        let project = Self::empty();
        let files: [(&str, &[u8]); 30] = [
            ("a.rs", b"fn kiwi() {\n    let fig = Kiwi::new(kiwi_2);\n\n    plum(fig, fig)\n}\nkiwi\nkiwikiwi\n"),
            ("b.txt", b"fig\n  kiwi fig  \nplum\nx\ny\nz\nKIWI\nlast kiwi"),
            ("crlf.txt", b"kiwi\r\nfig kiwi\r\n\r\nplum\r\n"),
            ("bom.txt", b"\xef\xbb\xbfkiwi\nfig\n"),
            ("wide.txt", b"\xff\xfek\0i\0w\0i\0\n\0f\0i\0g\0\n\0"),
            ("unicode.md", "naïve kiwi é\nÉ kiwié\n⚠\u{fe0f}kiwi \u{212a}iwi kıwı\n".as_bytes()),
            ("latin.c", b"caf\xe9 kiwi\nfig\nplum \xe9kiwi\n"),
            ("empty.txt", b""),
            ("early.bin", b"plum fig\nkiwi\0kiwi fig\nkiwi\n"),
            (".hidden.rs", b"kiwi\n"),
            (".config/kept.toml", b"kiwi\n"),
            (".gitignore", b"*.log\nout/\n!.kept\n/top.js\nsrc/gen/*.{a,b}\nlinked/skip.rs\n"),
            (".kept", b"kiwi\n"),
            (".git/info/exclude", b"excluded.txt\n"),
            (".git/HEAD", b"ref: kiwi\n"),
            ("excluded.txt", b"kiwi\n"),
            ("global.tmp", b"kiwi\n"),
            ("rules", b"b.txt\n!global.tmp\nsrc/deep/\n"),
            ("run.log", b"kiwi\n"),
            ("top.js", b"kiwi\n"),
            ("out/x.log", b"kiwi\n"),
            ("out/y.js", b"fig kiwi\n"),
            ("src/.ignore", b"!keep.log\nskip.py\n"),
            ("src/keep.log", b"kiwi\n"),
            ("src/skip.py", b"kiwi\n"),
            ("src/gen/z.a", b"kiwi\n"),
            ("src/deep/Main.RS", b"plum\nkiwi\n"),
            ("src/deep/skip.rs", b"fig kiwi\n"),
            ("nested/.git/HEAD", b"\n"),
            ("nested/in.log", b"kiwi\n"),
        ];
        for (path, bytes) in files {
            project.write(path, bytes);
        }
        project.write("../home/.config/git/ignore", "*.tmp\n");
        for (link, target) in [
            ("linked", "src/deep"),
            ("link.rs", "a.rs"),
            ("src/broken", "gone"),
            ("src/deep/up", ".."),
        ] {
            symlink(target, project.path("tree").join(link)).unwrap();
        }
        project
    }

    /// With one file, whose first NUL comes after the programs' first read.
    pub(crate) fn with_late_nul() -> Self {
        let project = Self::empty();
        // One line spans the end of that read, so it does not matter just where that is.
        project.write(
            "late.bin",
            [&b"kiwi early\n"[..], &[b'.'; 100_000], b"\0kiwi late\nfig\n"].concat(),
        );
        project
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path("tree").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Writes a shell script. A child does that, since a descriptor that another test's child had
    /// inherited would keep the file from being run.
    pub(crate) fn script(&self, path: &str, body: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0""#]).arg(&path).arg(body);
        assert!(shell.status().unwrap().success());
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// `program`, set to run in the tree with no input and a home of its own.
    pub(crate) fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env_clear()
            .env("HOME", self.path("home"))
            .env("PATH", self.search_path(&["shims", "behind"]));
        command.arg0(program.as_ref().file_name().unwrap());
        command.current_dir(self.path("tree")).stdin(Stdio::null());
        command
    }

    pub(crate) fn search_path(&self, dirs: &[&str]) -> std::ffi::OsString {
        std::env::join_paths(dirs.iter().map(|dir| self.path(dir))).unwrap()
    }

    pub(crate) fn fossick(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_fossick"))
    }

    pub(crate) fn shim(&self, name: &str) -> Command {
        self.command(self.path("shims").join(name))
    }
}

pub(crate) fn run(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| {
        bytes
            .split(|&byte| byte == b'\n')
            .map(|line| line.escape_ascii().to_string())
            .collect::<Vec<_>>()
            .join("\n")
    };
    Outcome {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

impl Outcome {
    /// With its lines sorted, for a real program whose order of files is its own.
    pub(crate) fn in_any_order(&self) -> Self {
        let sorted = |text: &str| {
            let mut lines: Vec<_> = text.split('\n').flat_map(|line| line.split(r"\x00")).collect();
            lines.sort_unstable();
            lines.join("\n")
        };
        Self { status: self.status, stdout: sorted(&self.stdout), stderr: sorted(&self.stderr) }
    }
}

/// The real program `name` from the `PATH`, if its version starts with `version`. A test without it
/// says that it is skipped, and in CI fails.
pub(crate) fn real_program(name: &str, version: &str) -> Option<PathBuf> {
    let dirs = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&dirs).map(|dir| dir.join(name)).find(|path| {
        let is_ours = path
            .canonicalize()
            .is_ok_and(|real| real.to_string_lossy().contains("/fossick") && !real.ends_with(name));
        !is_ours
            && Command::new(path)
                .arg("--version")
                .output()
                .is_ok_and(|it| it.stdout.starts_with(version.as_bytes()))
    });
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{version} is not on the PATH");
        eprintln!("skipped: {version} is not on the PATH");
    }
    found
}

/// The seeds of a random test. `FOSSICK_TEST_ROUNDS` multiplies their number, for a longer run by hand.
pub(crate) fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FOSSICK_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Counts the commands of a random test, and fails at its end if any differed or few were served.
#[derive(Default)]
pub(crate) struct Tally {
    served: usize,
    handed_on: usize,
    differences: Vec<String>,
}

impl Tally {
    pub(crate) fn compare(
        &mut self,
        command: &impl std::fmt::Debug,
        ours: Outcome,
        real: impl FnOnce() -> Outcome,
    ) {
        if ours.status == HANDED_ON {
            assert_eq!(
                (&*ours.stdout, &*ours.stderr),
                ("", ""),
                "{command:?} wrote before it was handed on"
            );
            self.handed_on += 1;
            return;
        }
        self.served += 1;
        let real = real();
        if ours != real {
            let lines = |it: &Outcome| {
                format!("status {}\n{}\nstderr\n{}", it.status, it.stdout, it.stderr)
            };
            let (ours, real) = (lines(&ours), lines(&real));
            let same =
                ours.lines().zip(real.lines()).take_while(|(ours, real)| ours == real).count();
            let from = |text: &str| text.lines().skip(same).take(2).collect::<Vec<_>>().join(" | ");
            self.differences.push(format!(
                "{command:?}\n  ours: {:.300}\n  real: {:.300}",
                from(&ours),
                from(&real)
            ));
        }
    }

    pub(crate) fn check(mut self, least_percent_served: usize) {
        let (count, all) = (self.differences.len(), self.served + self.handed_on);
        self.differences.sort_by_key(|text| text.find('\n'));
        assert!(
            count == 0,
            "{count} of {all} differ:\n{}",
            self.differences[..count.min(25)].join("\n")
        );
        assert!(
            100 * self.served >= least_percent_served * all,
            "only {} of {all} were served",
            self.served
        );
    }
}
