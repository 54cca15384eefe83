//! `fossick grep`. `fossick-shell` reads its command line, so clap has its flags only for the help and
//! the completions.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint};
use fossick_shell::process::{FlagHelp, OwnFeatures, Program, Status, own_flags};

use crate::{shim, warn};

/// The arguments, as clap describes them. It never parses any.
pub(crate) struct Args;

/// Runs the search. If `args` ask for help or the version, it gives back that flag.
pub(crate) fn run(args: &[OsString]) -> Result<ExitCode, OsString> {
    let features = OwnFeatures { documents: fossick::ALL_DOCUMENTS, advise: fossick::with_advice };
    let outcome = match shim::plan(Program::Fossick, args, Some(features)) {
        Err(not_mine) if !not_mine.is_mistake() => return Err(not_mine.to_string().into()),
        planned => planned.and_then(shim::run),
    };
    Ok(ExitCode::from(outcome.unwrap_or_else(|error| {
        warn(error);
        Status::Failed as u8
    })))
}

impl clap::FromArgMatches for Args {
    fn from_arg_matches(_: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self)
    }

    fn update_from_arg_matches(&mut self, _: &ArgMatches) -> Result<(), clap::Error> {
        Ok(())
    }
}

impl clap::Args for Args {
    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }

    fn augment_args(command: Command) -> Command {
        let pattern = Arg::new("pattern")
            .value_name("PATTERN")
            .help("A regex in ripgrep's syntax. With -e, -f or --files, this is the first path");
        let paths = Arg::new("paths").value_name("PATH").num_args(0..).value_hint(ValueHint::AnyPath).help(
        "Files and directories to search; - is standard input [default: piped input, or else the current directory]",
    );
        command.arg(pattern).arg(paths).args(own_flags().map(arg))
    }
}

fn arg(FlagHelp { heading, names, value_name, help }: FlagHelp) -> Arg {
    let long = names
        .split(' ')
        .find_map(|name| name.strip_prefix("--"))
        .expect("each flag has a long name");
    let short = names.chars().nth(1).filter(|&letter| letter != '-');
    let arg = Arg::new(long).long(long).short(short).help(help).help_heading(heading);
    match value_name {
        Some(value_name) => arg.value_name(value_name).action(ArgAction::Append),
        None => arg.action(ArgAction::SetTrue),
    }
}
