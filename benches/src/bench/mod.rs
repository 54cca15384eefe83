//! Speed. Each row checks first that both sides give the same answer.

pub(crate) mod cold;
pub(crate) mod documents;
pub(crate) mod index;
pub(crate) mod lookup;
pub(crate) mod memory;
mod mirror;
pub(crate) mod packages;
pub(crate) mod read;
pub(crate) mod remote;
pub(crate) mod replay;
mod rg_call;
pub(crate) mod sandbox;
pub(crate) mod selective;
pub(crate) mod shell;
pub(crate) mod shell_replay;
pub(crate) mod slow_io;
pub(crate) mod static_binary;
mod tgrep;
mod versus;
pub(crate) mod warm;
pub(crate) mod wide;

/// A result as `rg -nH` prints it.
fn printed(found: &fossick_search::GrepResult) -> Vec<u8> {
    let mut text = Vec::new();
    for file in &found.files {
        for line in file.lines() {
            text.extend(format!("{}:{}:", file.path.display(), line.number).bytes());
            text.extend([line.bytes, if line.is_crlf { b"\r\n" } else { b"\n" }].concat());
        }
    }
    text
}
