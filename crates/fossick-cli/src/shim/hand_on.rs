//! Handing a command on to the real program: the next one of its name on the `PATH`.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use fossick_shell::process::Program;

/// The variable that lists the programs which a command has passed through. One of them may be another
/// copy of ours, or a script that calls the name again. Its name also marks a binary as ours.
pub(crate) const TRIED: &str = "FOSSICK_SHIM_TRIED";
/// The longest such list. With more, the programs are passing the command round in a circle.
const MAX_TRIED: usize = 32;

/// Runs the real `program`. On Unix it takes this process's place. The error says why it cannot run.
pub(super) fn run_real(program: Program, args: &[OsString]) -> Result<ExitCode, String> {
    let (name, mut tried) = (program.name(), tried_programs());
    let real = find_real(program, &tried).filter(|_| tried.len() < MAX_TRIED);
    let real = real.ok_or_else(|| format!("there is no other {name} on the PATH"))?;
    tried.extend(env::current_exe());
    tried.push(real.clone());
    let mut command = Command::new(&real);
    // The list cannot hold a path with a `:` in it. Only our own can have one, as the rest are from the `PATH`.
    tried.retain(|path| env::join_paths([path]).is_ok());
    command.args(args).env(TRIED, env::join_paths(tried).unwrap_or_default());

    #[cfg(unix)]
    let error = {
        use std::os::unix::process::CommandExt;
        command.arg0(name).exec()
    };
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => return Ok(ExitCode::from(status.code().unwrap_or(2) as u8)),
        Err(error) => error,
    };
    Err(format!("{real:?} cannot be run: {error}"))
}

/// Whether there is a real `grep`, and it is not GNU's on Linux. It may be BusyBox, or a script that
/// adds flags.
pub(super) fn is_other_grep_next() -> bool {
    let Some(real) = find_real(Program::Grep, &tried_programs()) else { return false };
    !(cfg!(target_os = "linux") && is_gnu_grep(&real).unwrap_or(false))
}

/// Whether the program at `path` holds the address that GNU grep's help gives. To run it and ask would
/// take longer than most searches.
fn is_gnu_grep(path: &Path) -> io::Result<bool> {
    const ADDRESS: &[u8] = b"bug-grep@gnu.org";
    // One small buffer takes fewer page faults than the whole file would.
    let (mut file, mut buffer) = (File::open(path)?, [0; 16 << 10]);
    loop {
        let length = file.read(&mut buffer[ADDRESS.len()..])?;
        if length == 0 {
            return Ok(false);
        }
        if memchr::memmem::find(&buffer[..ADDRESS.len() + length], ADDRESS).is_some() {
            return Ok(true);
        }
        // The address may lie across two reads.
        buffer.copy_within(length..length + ADDRESS.len(), 0);
    }
}

/// Whether `path` has the name of one of our two binaries.
pub(crate) fn is_named_as_ours(path: &Path) -> bool {
    path.file_stem().is_some_and(|name| name == "fossick" || name == "fossick-shim")
}

fn tried_programs() -> Vec<PathBuf> {
    env::var_os(TRIED).map(|list| env::split_paths(&list).collect()).unwrap_or_default()
}

/// The first `program` on the `PATH` that is not this one, and has not been tried. If all have been, it
/// is the last that was: the real rg may itself have started this command, as with `--pre`.
fn find_real(program: Program, tried: &[PathBuf]) -> Option<PathBuf> {
    let (name, mut found_before) = (format!("{}{EXE_SUFFIX}", program.name()), Vec::new());
    for dir in env::split_paths(&env::var_os("PATH")?) {
        // A bare name would be looked for on the `PATH` again.
        let path = if dir.as_os_str().is_empty() { Path::new(".") } else { &dir }.join(&name);
        if !path.metadata().is_ok_and(|it| is_program(&it)) || is_this_shim(&path) {
            continue;
        }
        if !tried.contains(&path) {
            return Some(path);
        }
        found_before.push(path);
    }
    tried.iter().rev().find(|path| found_before.contains(path)).cloned()
}

fn is_this_shim(path: &Path) -> bool {
    path.read_link().is_ok_and(|target| is_named_as_ours(&target))
        || env::current_exe().is_ok_and(|own| same_file::is_same_file(own, path).unwrap_or(false))
}

fn is_program(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return metadata.is_file() && std::os::unix::fs::MetadataExt::mode(metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    return metadata.is_file();
}
