//! `rg` and `grep` as `fossick shims` installs them, beside the real programs.
#![cfg(target_os = "linux")]

mod as_grep;
mod as_rg;
mod handing_on;
mod project;
mod watcher;
