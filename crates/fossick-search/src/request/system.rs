//! What an engine's settings need to know of the machine that it runs on.

use std::env;
use std::path::{Path, PathBuf};

/// Whether `dir` is `/`, the home directory or above it, or in Windows's own directory.
///
/// Some hosts start their servers in these. To take one for the root would let a model read all
/// of the user's files.
pub fn is_too_broad_for_root(dir: &Path) -> bool {
    let Ok(dir) = dir.canonicalize() else { return false };
    let resolve = |path: Option<PathBuf>| path?.canonicalize().ok();
    let home = resolve(env::home_dir());
    let windows = resolve(env::var_os("SystemRoot").map(PathBuf::from));
    dir.parent().is_none()
        || home.is_some_and(|home| home.starts_with(&dir))
        || windows.is_some_and(|windows| dir.starts_with(windows))
}

/// The default number of workers: one for each core, up to 12. Past that, threads mostly contend for
/// the kernel's locks.
pub(super) fn default_workers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(12)
}

/// Whether this is WSL, which reaches Windows's files many times more slowly than its own.
pub(super) fn is_wsl() -> bool {
    cfg!(target_os = "linux")
        && (env::var_os("WSL_DISTRO_NAME").is_some()
            || std::fs::read_to_string("/proc/sys/kernel/osrelease")
                .is_ok_and(|release| release.to_ascii_lowercase().contains("microsoft")))
}
