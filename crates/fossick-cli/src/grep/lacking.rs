//! Refusing a flag that `fossick grep` does not have.
//!
//! clap would offer a flag with a similar name, or to take the flag as the pattern. Either gives a
//! search that runs, and answers another question.

use clap::error::{ContextKind, ErrorKind};

/// The rest of rg's flags.
const LACKING: &[&str] = &[
    "-L --follow",
    "-P --pcre2",
    "-z --search-zip",
    "--colors",
    "--debug",
    "--generate",
    "--hostname-bin",
    "--ignore-dot",
    "--ignore-exclude",
    "--ignore-file",
    "--ignore-file-case-insensitive",
    "--ignore-global",
    "--ignore-parent",
    "--ignore-vcs",
    "--include-zero",
    "--max-filesize",
    "--no-ignore-dot",
    "--no-ignore-exclude",
    "--no-ignore-global",
    "--no-ignore-parent",
    "--no-ignore-vcs",
    "--no-pcre2-unicode",
    "--no-unicode",
    "--null-data",
    "--one-file-system",
    "--passthru --passthrough",
    "--pcre2-version",
    "--pre",
    "--pre-glob",
    "--require-git",
    "--stats",
    "--stop-on-nonmatch",
    "--trace",
    "--type-add",
    "--type-clear",
];

/// What to say in place of `error`, if that is about an unknown flag, or a value that a flag refused.
pub(crate) fn refusal(error: &clap::Error) -> Option<String> {
    if let Some(message) = error.get(ContextKind::Custom) {
        return Some(message.to_string());
    }
    if error.kind() != ErrorKind::UnknownArgument {
        return None;
    }
    let flag = error.get(ContextKind::InvalidArg)?.to_string();
    Some(match LACKING.iter().find(|names| names.split(' ').any(|name| name == flag)) {
        Some(names) => format!("grep does not support rg's {}", names.replace(' ', " or ")),
        None => format!("grep has no flag {flag}. If it begins a pattern, put -e before that"),
    })
}
