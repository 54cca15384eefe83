//! Running a parsed command: each input goes through the engine, and what is found to the printer.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use fossick_search::{
    End, Engine, Error, ErrorKind, FileMatches, Grep, GrepStream, Report, Threads,
};

use crate::environment::Environment;
use crate::inputs::{Input, OutputFile};
use crate::messages::{Status, say, warn};
use crate::print::{JsonPrinter, Layout, Mode, Printer, TextPrinter, formatter};
use crate::{NotMine, gnu, rg};

/// The program whose command line is read, and whose output is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Program {
    /// `fossick grep`: rg's flags and output, with the engine's own defaults.
    #[default]
    Fossick,
    /// ripgrep.
    Rg,
    /// GNU grep.
    Grep,
}

/// What a command line asks for.
pub struct Plan {
    action: Action,
    /// The settings that an engine should have, if it is started for this command.
    pub engine: EngineSettings,
}

/// The flags of a command that belong to its engine, and not to its request.
#[derive(Clone, Copy, Default)]
pub struct EngineSettings {
    /// How many threads to search with, or 0 for the default.
    pub threads: usize,
    /// The deadline, if there is one.
    pub timeout: Option<Duration>,
    /// A stored index is not to be used, or would be of no use.
    pub no_index: bool,
    /// As the engine's own `trust_stamps`.
    pub trust_stamps: bool,
}

enum Action {
    Search(Box<Search>),
    /// The whole answer is known without a search.
    Reply {
        stdout: String,
        stderr: String,
        status: Status,
    },
}

/// A search, with all that is needed to print it.
pub(crate) struct Search {
    pub(crate) request: Grep,
    /// If there is none, the request is only checked.
    pub(crate) inputs: Vec<Input>,
    pub(crate) layout: Layout,
    /// The search ends with the first file that counts as found.
    pub(crate) stops_at_first: bool,
    /// The process's output file, whose matches are left out.
    pub(crate) output_file: Option<Arc<OutputFile>>,
    pub(crate) dialect: Box<dyn Dialect>,
}

/// What each program says about a search in its own way.
pub(crate) trait Dialect: Send {
    /// The message for a request that the engine has refused, unless the real program should try.
    fn explain(&self, request: &Grep, error: Error) -> Result<String, NotMine>;

    /// The message for output that could not be written.
    fn explain_output_error(&self, error: &io::Error) -> String {
        error.to_string()
    }

    /// Says what was wrong with the command line, such as a missing path, now that it is sure to be
    /// answered here. Returns whether that is a failure.
    fn begin(&mut self, stderr: &mut dyn Write) -> bool;

    /// Says what went wrong with one input. Returns whether that is a failure.
    fn report(&mut self, stderr: &mut dyn Write, report: &Report) -> bool;

    /// Says what there is to say of the whole search. Returns whether that is a failure.
    fn finish(&mut self, _stderr: &mut dyn Write) -> bool {
        false
    }
}

/// Why a search ended early.
enum Interruption {
    /// The engine refused the request, before anything was read or written.
    Refused(Error),
    Engine(Error),
    Output(io::Error),
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl Program {
    /// The program that we stand in for under `name`.
    pub fn named(name: &OsStr) -> Option<Self> {
        [Self::Rg, Self::Grep].into_iter().find(|program| name == program.name())
    }

    /// The name that the program's messages start with.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fossick => "fossick",
            Self::Rg => "rg",
            Self::Grep => "grep",
        }
    }
}

impl Plan {
    /// Reads a command line of `program`. `args` does not have the program's name.
    pub fn new(
        program: Program,
        args: &[OsString],
        environment: &Environment<'_>,
    ) -> Result<Self, NotMine> {
        match program {
            Program::Fossick => rg::plan_own(args, environment),
            Program::Rg => rg::plan(args, environment),
            Program::Grep => gnu::plan(args, environment),
        }
    }

    pub(crate) fn search(search: Search, engine: EngineSettings) -> Self {
        Self { action: Action::Search(Box::new(search)), engine }
    }

    pub(crate) fn reply(stdout: String, stderr: String, status: Status) -> Self {
        Self { action: Action::Reply { stdout, stderr, status }, engine: EngineSettings::default() }
    }

    /// Answers the command, and returns its exit status.
    pub fn run(
        self,
        engine: &Engine,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<u8, NotMine> {
        match self.action {
            Action::Search(search) => search.run(engine, stdout, stderr),
            Action::Reply { stdout: output, stderr: message, status } => {
                let _ = stderr.write_all(message.as_bytes());
                match stdout.write_all(output.as_bytes()).and_then(|()| stdout.flush()) {
                    Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                        Ok(Status::Failed as u8)
                    }
                    _ => Ok(status as u8),
                }
            }
        }
    }
}

impl Search {
    fn run(
        mut self,
        engine: &Engine,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> Result<u8, NotMine> {
        /// The status that a shell gives a program which a closed pipe has killed.
        const KILLED_BY_SIGPIPE: u8 = 141;
        self.request.formatter = formatter(&self.layout, &self.request, self.output_file.clone());
        let (layout, request) = (self.layout.clone(), self.request.clone());
        let program = layout.program;
        let outcome = if layout.mode == Mode::Json {
            self.search(engine, &mut JsonPrinter::new(stdout, layout, request.invert), stderr)
        } else {
            self.search(engine, &mut TextPrinter::new(stdout, layout, &request), stderr)
        };
        let message = match outcome {
            Ok(status) => return Ok(status as u8),
            // The reader has had enough, as `head` does.
            Err(Interruption::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Ok(if program == Program::Grep {
                    KILLED_BY_SIGPIPE
                } else {
                    Status::Success as u8
                });
            }
            Err(Interruption::Output(error)) => self.dialect.explain_output_error(&error),
            Err(Interruption::Refused(error)) => match request.cancel.clone() {
                // The explanation may compile the pattern, which must not hold a host past its deadline.
                Some(token) => {
                    let dialect = self.dialect;
                    engine.run(&token, Threads::Workers, move |_| {
                        Ok(dialect.explain(&request, error))
                    })??
                }
                None => self.dialect.explain(&request, error)?,
            },
            Err(Interruption::Engine(error)) => error.to_string(),
        };
        if program == Program::Fossick {
            warn(stderr, message);
        } else {
            say(stderr, program.name(), message.as_bytes());
        }
        Ok(Status::Failed as u8)
    }

    /// Searches each input in turn, as one answer with one page.
    fn search(
        &mut self,
        engine: &Engine,
        printer: &mut dyn Printer,
        stderr: &mut dyn Write,
    ) -> Result<Status, Interruption> {
        let (mut searched, mut entries_before, mut has_failed) = (0, 0, false);
        if self.inputs.is_empty() {
            self.first_item(&mut engine.grep_reader(&self.request, "", io::empty()))?;
            has_failed = self.dialect.begin(stderr);
        }
        for (index, input) in std::mem::take(&mut self.inputs).into_iter().enumerate() {
            let mut stream = input.search(engine, &self.request);
            let first = if index == 0 {
                let first = self.first_item(&mut stream)?;
                has_failed = self.dialect.begin(stderr);
                first
            } else {
                stream.next().transpose().map_err(Interruption::Engine)?
            };
            let shown = self.print(first, &mut stream, printer, stderr)?;
            if self.stops_at_first && printer.has_found() {
                return Ok(Status::Success);
            }
            let mut report = stream.report();
            report.next_offset = report.next_offset.map(|next| entries_before + next);
            has_failed |= self.dialect.report(stderr, &report);
            searched += report.searched;
            entries_before += report.passed + shown;
            if report.end != End::Complete {
                break;
            }
            self.request.offset -= report.passed;
            self.request.limit = self.request.limit.map(|limit| limit - shown);
        }
        printer.finish(searched)?;
        has_failed |= self.dialect.finish(stderr);
        // A quiet search only asks whether there is a match.
        let is_answered =
            printer.has_found() && self.layout.is_quiet && self.layout.mode == Mode::Json;
        Ok(Status::of(printer.has_found(), has_failed && !is_answered))
    }

    /// Waits for the first item of the whole search, by when the engine has accepted the request.
    fn first_item(&self, stream: &mut GrepStream) -> Result<Option<FileMatches>, Interruption> {
        stream.next().transpose().map_err(|error| {
            // By now a stream may have been read, and the real program could not start again.
            let is_late = matches!(error.kind(), ErrorKind::Timeout | ErrorKind::Internal);
            if is_late && self.layout.program != Program::Fossick {
                Interruption::Engine(error)
            } else {
                Interruption::Refused(error)
            }
        })
    }

    /// Prints `next` and all of `stream` that is wanted, and says how many entries that was.
    fn print(
        &self,
        mut next: Option<FileMatches>,
        stream: &mut GrepStream,
        printer: &mut dyn Printer,
        stderr: &mut dyn Write,
    ) -> Result<usize, Interruption> {
        let mut entries = 0;
        while let Some(found) = next {
            if self.output_file.as_ref().is_none_or(|output| !output.is_at(&found.path)) {
                entries += found.lines().len().max(1);
                printer.print(&found, stderr)?;
                if self.stops_at_first && printer.has_found() {
                    return Ok(entries);
                }
            }
            if !stream.has_ready() {
                printer.flush()?;
            }
            next = stream.next().transpose().map_err(Interruption::Engine)?;
        }
        printer.end_input(stderr)?;
        printer.flush()?;
        Ok(entries)
    }
}
