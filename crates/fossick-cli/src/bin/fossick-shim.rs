//! The program that stands in for `rg` and `grep`. It has none of the readers, and so starts faster than
//! `fossick`, which does the same under those names.

#[path = "../shim/mod.rs"]
mod shim;

use std::process::ExitCode;

fn main() -> ExitCode {
    shim::run_if_named_as_program().unwrap_or_else(|| {
        let message = "this program runs under the name rg or grep; see `fossick shims --help`";
        fossick_shell::process::warn(&mut std::io::stderr(), message);
        ExitCode::from(2)
    })
}
