//! The `fossick` binary. It parses arguments and prints; the library does the rest.

mod budget;
mod call;
mod confined;
mod glob;
mod grep;
mod grep_settings;
mod index;
#[cfg(feature = "mcp")]
mod mcp;
mod outline;
mod output;
mod read;
mod unconfined;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// A coding agent's search and read tools.
#[derive(Parser)]
#[command(name = "fossick", version, args_override_self = true, defer = true)]
enum Command {
    /// Search file contents, with rg's flags and rg's output
    #[command(version)]
    Grep(Box<grep::Args>),
    /// List files by name, newest first
    Glob(glob::Args),
    /// Show text, an image, a document or a directory as a model would see it
    Read(read::Args),
    /// List the definitions in files, with their lines and signatures
    Outline(outline::Args),
    /// Store an index of a directory, which makes searches there faster
    Index(index::Args),
    /// Print the tool definitions, as JSON
    Tools(call::ToolsArgs),
    /// Make one tool call, as a model would
    Call(call::Args),
    /// Serve the tools over MCP, on stdio
    #[cfg(feature = "mcp")]
    Mcp(mcp::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// The exit status, with the same values as rg's.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    NothingFound = 1,
    Failed = 2,
}

impl Status {
    /// The status of two searches together.
    fn combine(self, other: Self) -> Self {
        match (self, other) {
            (Self::Failed, _) | (_, Self::Failed) => Self::Failed,
            (Self::Success, _) | (_, Self::Success) => Self::Success,
            _ => Self::NothingFound,
        }
    }
}

type CommandResult = Result<Status, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(error) => return refuse(&error),
    };
    let outcome = match command {
        Command::Grep(args) => grep::run(*args),
        Command::Glob(args) => glob::run(args),
        Command::Read(args) => read::run(args),
        Command::Outline(args) => outline::run(args),
        Command::Index(args) => index::run(args),
        Command::Tools(args) => call::print_tools(args),
        Command::Call(args) => call::run(args),
        #[cfg(feature = "mcp")]
        Command::Mcp(args) => mcp::run(args),
        Command::Completions { shell } => print_completions(shell),
    };
    let status = match outcome {
        Ok(status) => status,
        // The reader has had enough, as `head` does.
        Err(error) if is_broken_pipe(&*error) => Status::Success,
        Err(error) => {
            match error.downcast::<fossick::Error>() {
                Ok(error) => warn(fossick::with_advice(*error)),
                Err(other) => warn(other),
            }
            Status::Failed
        }
    };
    ExitCode::from(status as u8)
}

/// Answers a command line that does not parse, or that asks for help or the version.
fn refuse(error: &clap::Error) -> ExitCode {
    let is_grep = std::env::args_os().nth(1).is_some_and(|name| name == "grep");
    if is_grep && let Some(refusal) = grep::refusal(error) {
        warn(refusal);
        return ExitCode::from(Status::Failed as u8);
    }
    error.exit()
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn print_completions(shell: clap_complete::Shell) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "fossick", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Success)
}

fn warn(message: impl std::fmt::Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(fossick::escape).collect();
    // There is nowhere left to report a failure of this.
    let _ = writeln!(io::stderr(), "fossick: {}", lines.join("\n"));
}
