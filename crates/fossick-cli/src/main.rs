//! The `fossick` binary. It parses arguments and prints; the library does the rest.

mod budget;
mod call;
mod catalog;
mod confined;
mod glob;
mod grep;
mod index;
#[cfg(feature = "mcp")]
mod mcp;
mod outline;
mod read;
mod shim;
mod shims;
mod stdin;
mod tool_settings;
mod unconfined;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use fossick_shell::process::Status;

/// A coding agent's search and read tools.
#[derive(Parser)]
#[command(name = "fossick", version, args_override_self = true, defer = true)]
enum Command {
    /// Search file contents, with rg's flags and rg's output
    #[command(version)]
    Grep(grep::Args),
    /// List files by name, newest first
    Glob(glob::Args),
    /// Show text, an image, a document or a directory as a model would see it
    Read(read::Args),
    /// List the definitions in files, with their lines and signatures
    Outline(outline::Args),
    /// Store an index of a directory, which makes searches there faster
    Index(index::Args),
    /// Put an rg and a grep in a directory, to stand in for those programs
    Shims(shims::Args),
    /// Print the tool definitions, as JSON
    Tools(call::ToolsArgs),
    /// Make one tool call, as a model would
    Call(call::Args),
    /// Make the calls in a model's reply on standard input, and print the messages to send back
    Respond(call::RespondArgs),
    /// Exit with 0 if a file is as a read found it, and with 1 if it has changed
    HasStamp(call::HasStampArgs),
    /// Serve the tools over MCP, on stdio
    #[cfg(feature = "mcp")]
    Mcp(mcp::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

type CommandResult = Result<Status, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    if let Some(status) = shim::run_if_named_as_program() {
        return status;
    }
    let mut args: Vec<_> = std::env::args_os().collect();
    if args.get(1).is_some_and(|name| name == "grep") {
        match grep::run(&args[2..]) {
            Ok(status) => return status,
            Err(help_flag) => args.splice(2.., [help_flag]),
        };
    }
    let is_remote = args.iter().skip(1).eq(fossick::remote::ARGUMENTS);
    exit_code(if is_remote { call::serve_remote() } else { run(Command::parse_from(args)) })
}

fn run(command: Command) -> CommandResult {
    match command {
        Command::Grep(_) => unreachable!("clap has only printed its help"),
        Command::Glob(args) => glob::run(args),
        Command::Read(args) => read::run(args),
        Command::Outline(args) => outline::run(args),
        Command::Index(args) => index::run(args),
        Command::Shims(args) => shims::run(args),
        Command::Tools(args) => call::print_tools(args),
        Command::Call(args) => call::run(args),
        Command::Respond(args) => call::respond(args),
        Command::HasStamp(args) => call::has_stamp(args),
        #[cfg(feature = "mcp")]
        Command::Mcp(args) => mcp::run(args),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn exit_code(outcome: CommandResult) -> ExitCode {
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
    fossick_shell::process::warn(&mut io::stderr(), message);
}
