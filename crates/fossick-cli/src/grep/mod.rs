//! `fossick grep`

mod flag;
mod flags;
mod globs;
mod inputs;
mod json;
mod lacking;
mod options;
mod passage;
mod patterns;
mod plain;
mod row;
mod text;

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fossick::{End, Engine, FileMatches, GrepStream};
use same_file::Handle;

use crate::index::UseArgs;
use crate::unconfined::{EngineArgs, PageArgs, report_problems};
use crate::{CommandResult, Status, output, warn};
use inputs::{Input, is_stdin};
use json::JsonPrinter;
pub(crate) use lacking::refusal;
use options::{Mode, Options};
use text::TextPrinter;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A regex in ripgrep's syntax. With -e, -f or --files, this is the first path
    pattern: Option<OsString>,
    /// Files and directories to search; - is standard input [default: piped input, or else the current directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    index: UseArgs,
    #[command(flatten)]
    options: Options,
}

trait Printer {
    /// A large file's lines come in several items, one after another.
    fn print(&mut self, found: &FileMatches) -> io::Result<()>;
    fn flush(&mut self) -> io::Result<()>;
    fn finish(&mut self, files_searched: u64) -> io::Result<()>;
}

pub(crate) fn run(args: Args) -> CommandResult {
    let Args { pattern, paths, page, engine, index, mut options } = args;
    if options.mode == Mode::TypeList {
        return print_types();
    }
    let mut paths = take_pattern(pattern, paths, &mut options)?;
    let engine = engine.start_with(&index)?;
    options.settle(&paths, engine.root());
    (options.request.offset, options.request.limit) = (page.offset, page.limit());
    if options.request.max_count == Some(0) && options.mode != Mode::Files {
        return Ok(Status::NothingFound);
    }

    // As in rg, a missing path is reported and the others are searched. For a lone path, the
    // engine's error is better: it offers similar names.
    let named = paths.len();
    let is_missing = |path: &Path| !is_stdin(path) && matches!(path.try_exists(), Ok(false));
    for missing in
        paths.extract_if(.., |path| (named > 1 || options.silenced.files) && is_missing(path))
    {
        if !options.silenced.files {
            warn(format_args!("{missing:?} does not exist"));
        }
    }
    let status = if paths.len() < named { Status::Failed } else { Status::NothingFound };
    if named > 0 && paths.is_empty() {
        return Ok(status);
    }
    let layout = options.layout.clone();
    if options.mode == Mode::Json {
        search(&engine, paths, &options, &mut JsonPrinter::new(layout, options.is_quiet), status)
    } else {
        search(&engine, paths, &options, &mut TextPrinter::new(layout, &options.request), status)
    }
}

/// Completes the request's patterns, and gives the paths. The `first` word can be either.
fn take_pattern(
    first: Option<OsString>,
    mut paths: Vec<PathBuf>,
    options: &mut Options,
) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let Options { request, pattern_files, mode, .. } = options;
    if *mode == Mode::Files || !request.patterns.is_empty() || !pattern_files.is_empty() {
        paths.splice(..0, first.map(PathBuf::from));
    } else {
        let pattern = first.ok_or("grep needs a pattern; see `fossick grep --help`")?;
        request.patterns.push(pattern.into_string().map_err(|_| "the pattern is not UTF-8")?);
    }
    if *mode == Mode::Files {
        return Ok(paths);
    }
    let stdin_uses = pattern_files.iter().filter(|(_, path)| is_stdin(path)).count();
    if stdin_uses + usize::from(paths.iter().any(|path| is_stdin(path))) > 1 {
        return Err("standard input can be read only once".into());
    }
    if !pattern_files.is_empty() {
        patterns::add_from_files(request, pattern_files)?;
    }
    Ok(if stdin_uses == 0 { inputs::paths_or_stdin(paths) } else { paths })
}

/// Searches each input in turn, as one answer with one page. `status` is that of what came before.
fn search(
    engine: &Engine,
    paths: Vec<PathBuf>,
    options: &Options,
    printer: &mut dyn Printer,
    mut status: Status,
) -> CommandResult {
    let (mut request, has_paths) = (options.request.clone(), !paths.is_empty());
    let (mut searched, mut entries_before, mut has_found) = (0, 0, false);
    for input in Input::group(paths) {
        let mut stream = input.search(engine, &request);
        let shown = print(&mut stream, printer, options)?;
        has_found |= shown > 0;
        if has_found && options.stops_at_first() {
            return Ok(Status::Success);
        }
        let mut report = stream.report();
        report.next_offset = report.next_offset.map(|next| entries_before + next);
        status = status.combine(report_problems(&report, shown > 0, options.silenced));
        searched += report.searched;
        entries_before += report.passed + shown;
        if report.end != End::Complete {
            break;
        }
        request.offset -= report.passed;
        request.limit = request.limit.map(|limit| limit - shown);
    }
    printer.finish(searched)?;
    if searched == 0 && options.mode != Mode::Files && !options.silenced.files {
        let filters = [&request.globs, &request.globs_any_case, &request.types];
        if filters.iter().any(|filter| !filter.is_empty()) {
            warn("no file was searched; a glob or a type never overrides ignore rules");
        } else if !has_paths {
            warn("no file was searched; -u searches ignored files too, and -a binary ones");
        }
    }
    // As in rg, a quiet search only asks whether there is a match.
    Ok(if has_found && options.is_quiet { Status::Success } else { status })
}

/// Prints all of `stream` that is wanted, and says how many entries that was.
fn print(
    stream: &mut GrepStream,
    printer: &mut dyn Printer,
    options: &Options,
) -> Result<usize, Box<dyn Error>> {
    let output = if options.mode == Mode::Files { None } else { redirected_stdout() };
    let is_output =
        |path: &Path| output.is_some() && path.is_file() && Handle::from_path(path).ok() == output;
    let mut entries = 0;
    while let Some(found) = stream.next().transpose()? {
        // Printing the matches in our own output would make more of them, without end.
        if !is_output(&found.path) {
            entries += found.lines().len().max(1);
            if options.stops_at_first() {
                break;
            }
            printer.print(&found)?;
        }
        if !stream.has_ready() {
            printer.flush()?;
        }
    }
    printer.flush()?;
    Ok(entries)
}

/// The regular file that stdout is redirected to, if it is.
fn redirected_stdout() -> Option<Handle> {
    let stdout = Handle::stdout().ok()?;
    if stdout.as_file().metadata().ok()?.is_file() { Some(stdout) } else { None }
}

fn print_types() -> CommandResult {
    let mut out = output::stdout();
    for (name, globs) in fossick::file_type_globs() {
        writeln!(out, "{name}: {}", globs.join(", "))?;
    }
    out.flush()?;
    Ok(Status::Success)
}
