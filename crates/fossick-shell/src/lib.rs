//! Answers `rg` and recursive `grep` commands from an [`Engine`](fossick_search::Engine), with no process.
//!
//! The output, the messages and the status are those of ripgrep and of GNU grep, but files come in
//! the order of their paths. A command that cannot be answered exactly is [`NotMine`], before
//! anything is written, and the host then runs it as it would any other.
//!
//! ```
//! use fossick_search::Engine;
//! use fossick_shell::ShellCommand;
//!
//! let engine = Engine::new(env!("CARGO_MANIFEST_DIR"))?;
//! let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
//!
//! let command = ShellCommand::parse("rg -l '^pub struct NotMine' src")?;
//! assert_eq!(command.run(&engine, &mut stdout, &mut stderr)?, 0);
//! assert!(stdout.ends_with(b"not_mine.rs\n"));
//!
//! assert!(ShellCommand::parse("rg kiwi | head").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each dialect (`rg`, which has `fossick grep` too, and `gnu`) turns a command line into a `Search`.
// That runs a request on the engine, `print` writes what it finds, and `messages` the rest.
mod command;
mod environment;
mod flag;
mod gnu;
mod inputs;
mod messages;
mod not_mine;
mod print;
mod rg;
mod search;
mod words;

pub use command::ShellCommand;
pub use not_mine::NotMine;

/// The example in the manual is a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/shell.md")]
struct Manual;

/// What the `fossick` binaries need to run a command as a process of its own.
#[doc(hidden)]
pub mod process {
    pub use crate::environment::{Environment, OwnFeatures};
    pub use crate::messages::{Silenced, Status, report_problems, warn};
    pub use crate::print::{Layout, Output, buffered};
    pub use crate::rg::{FlagHelp, own_flags};
    pub use crate::search::{EngineSettings, Plan, Program};
}
