//! `fossick shims`

use std::env::{self, consts::EXE_SUFFIX};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fossick_shell::process::Status;
use fossick_text::shown_path;

use crate::CommandResult;
use crate::shim::hand_on::{TRIED, is_named_as_ours};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The directory to put `rg` and `grep` in. It is made if it is missing
    dir: PathBuf,
    /// Write copies and not links, for a host that resolves links. Run this again after an upgrade
    #[arg(long)]
    copy: bool,
}

pub(crate) fn run(args: Args) -> CommandResult {
    let own = env::current_exe()?.canonicalize()?;
    let small = own.with_file_name(format!("fossick-shim{EXE_SUFFIX}"));
    let binary = if small.is_file() { small } else { own };
    let shims = ["rg", "grep"].map(|name| args.dir.join(format!("{name}{EXE_SUFFIX}")));
    let shims = shims.each_ref().map(|shim| shown_path(shim));
    for shim in &shims {
        if shim.symlink_metadata().is_ok() && !was_written_by_us(shim, &binary) {
            return Err(
                format!("{shim:?} exists and is not fossick's, so nothing was written").into()
            );
        }
    }
    fs::create_dir_all(&args.dir)
        .map_err(|error| format!("{:?} cannot be made: {error}", shown_path(&args.dir)))?;
    for shim in &shims {
        write(shim, &binary, args.copy)
            .map_err(|error| format!("{shim:?} cannot be written: {error}"))?;
    }
    let dir = args.dir.canonicalize()?;
    let dir = shown_path(&dir);
    writeln!(
        io::stdout(),
        "Put rg and grep in {dir:?}. To use them, put that directory first on the PATH."
    )?;
    Ok(Status::Success)
}

/// Whether this command wrote `shim`: a link to one of our binaries, or a copy of one.
fn was_written_by_us(shim: &Path, binary: &Path) -> bool {
    if let Ok(target) = shim.read_link() {
        return is_named_as_ours(&target) || target == binary;
    }
    let is_copy = |bytes: Vec<u8>| {
        bytes.contains(&0) && memchr::memmem::find(&bytes, TRIED.as_bytes()).is_some()
    };
    shim.is_file() && fs::read(shim).is_ok_and(is_copy)
}

/// Puts `binary` at `shim` in one step, since a shell may be running the old one.
fn write(shim: &Path, binary: &Path, copies: bool) -> io::Result<()> {
    let new = shim.with_extension(format!("new-{}", std::process::id()));
    #[cfg(unix)]
    if !copies {
        std::os::unix::fs::symlink(binary, &new)?;
    }
    if copies || cfg!(not(unix)) {
        fs::copy(binary, &new)?;
    }
    fs::rename(&new, shim).inspect_err(|_| drop(fs::remove_file(&new)))
}
