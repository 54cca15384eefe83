//! The program that stands in for `rg` and `grep`. It has none of the readers, and so starts faster than
//! `fossick`, which does the same under those names.
#![allow(unused_crate_dependencies, reason = "the package's others are for the main binary")]

#[path = "../shim/mod.rs"]
mod shim;

use std::process::ExitCode;

// With the unwinder linked in, the loader has one library fewer to open, which is a tenth of the time
// that it takes to hand a command on.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
#[expect(unsafe_code, reason = "the block declares nothing")]
unsafe extern "C" {}

fn main() -> ExitCode {
    shim::run_if_named_as_program().unwrap_or_else(|| {
        let message = "this program runs under the name rg or grep; see `fossick shims --help`";
        fossick_shell::process::warn(&mut std::io::stderr(), message);
        ExitCode::from(2)
    })
}
