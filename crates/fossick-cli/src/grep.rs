//! `fossick grep`

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ColorChoice;
use fossick::{Case, End, Grep, GrepOutput, GrepStream};
use same_file::Handle;

use crate::index::UseArgs;
use crate::inputs::{self, Input, is_stdin};
use crate::printer::{Layout, Printer};
use crate::unconfined::{EngineArgs, Order, PageArgs, report_problems};
use crate::{Outcome, Status, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A regex in ripgrep's syntax. With -e, this is the first path
    #[arg(required_unless_present = "regexp")]
    pattern: Option<OsString>,
    /// Files and directories to search; - is standard input [default: piped input, or else the current directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A pattern; may be given several times
    #[arg(short = 'e', long, value_name = "PATTERN", allow_hyphen_values = true)]
    regexp: Vec<String>,
    /// Ignore case
    #[arg(short, long, overrides_with_all = ["smart_case", "case_sensitive"])]
    ignore_case: bool,
    /// Ignore case unless the pattern has a capital letter
    #[arg(short = 'S', long, overrides_with = "case_sensitive")]
    smart_case: bool,
    /// Mind case (the default)
    #[arg(short = 's', long)]
    case_sensitive: bool,
    /// Match whole words only
    #[arg(short, long)]
    word_regexp: bool,
    /// Take the pattern as plain text
    #[arg(short = 'F', long, visible_alias = "literal")]
    fixed_strings: bool,
    /// Show the lines that do not match
    #[arg(short = 'v', long)]
    invert_match: bool,
    /// Show line numbers (the default on a terminal)
    #[arg(short = 'n', long, overrides_with = "no_line_number")]
    line_number: bool,
    /// Hide line numbers
    #[arg(short = 'N', long)]
    no_line_number: bool,
    /// Show only the matched text
    #[arg(short, long)]
    only_matching: bool,
    /// Show only the paths
    #[arg(short = 'l', long, overrides_with = "count")]
    files_with_matches: bool,
    /// Count the matching lines of each file
    #[arg(short, long)]
    count: bool,
    /// Let matches span lines
    #[arg(short = 'U', long)]
    multiline: bool,
    /// With -U, let . match a line end
    #[arg(long)]
    multiline_dotall: bool,
    /// Lines to show after each match
    #[arg(short = 'A', long, value_name = "N")]
    after_context: Option<usize>,
    /// Lines to show before each match
    #[arg(short = 'B', long, value_name = "N")]
    before_context: Option<usize>,
    /// Lines to show around each match
    #[arg(short = 'C', long, value_name = "N")]
    context: Option<usize>,
    /// Above the matches in a function or a type, show its signature, as git grep does
    #[arg(long)]
    show_function: bool,
    /// Search only files that match this, relative to the current directory or to PATH; ! excludes
    #[arg(short, long)]
    glob: Vec<String>,
    /// Search only files of this type, such as rust
    #[arg(short = 't', long = "type", value_name = "TYPE")]
    types: Vec<String>,
    /// Leave out files of this type
    #[arg(short = 'T', long = "type-not", value_name = "TYPE")]
    types_not: Vec<String>,
    /// Search ignored files too
    #[arg(long)]
    no_ignore: bool,
    /// Search the text of PDFs, office files and notebooks, numbered as `fossick read` shows it
    #[arg(long)]
    documents: bool,
    /// The encoding of files with no BOM, such as gbk
    #[arg(short = 'E', long)]
    encoding: Option<String>,
    /// Newest files first
    #[arg(long, value_parser = ["modified"], overrides_with = "sort")]
    sortr: Option<String>,
    /// By path (the default)
    #[arg(long, value_parser = ["path"])]
    sort: Option<String>,
    /// Search hidden files (the default)
    #[arg(long)]
    hidden: bool,
    /// Show the path even when one file is searched
    #[arg(short = 'H', long)]
    with_filename: bool,
    /// Show the path on each line, even on a terminal
    #[arg(long)]
    no_heading: bool,
    /// When to use colour
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    index: UseArgs,
}

pub(crate) fn run(mut args: Args) -> Outcome {
    match args.pattern.take() {
        Some(path) if !args.regexp.is_empty() => args.paths.insert(0, path.into()),
        Some(pattern) => {
            args.regexp.push(pattern.into_string().map_err(|_| "the pattern is not UTF-8")?)
        }
        None => {}
    }
    args.paths = inputs::paths_or_stdin(args.paths);
    let engine = args.engine.start_with(&args.index)?;
    let layout = args.layout();
    let mut request = args.into_request(engine.root(), layout.has_colour);

    // As in rg, a missing path is reported and the others are searched.
    let mut paths = std::mem::take(&mut request.paths);
    let named = paths.len();
    let is_missing = |path: &Path| !is_stdin(path) && matches!(path.try_exists(), Ok(false));
    for missing in paths.extract_if(.., |path| named > 1 && is_missing(path)) {
        warn(format_args!("{missing:?} does not exist"));
    }
    let mut status = if paths.len() < named { Status::Failed } else { Status::NothingFound };
    if named > 0 && paths.is_empty() {
        return Ok(status);
    }

    let mut printer = Printer::new(layout);
    let mut has_searched = false;
    let mut entries_before = 0;
    for input in Input::group(paths) {
        let mut stream = input.search(&engine, &request);
        let shown = print(&mut stream, &mut printer, &request)?;
        let mut report = stream.report();
        report.next_offset = report.next_offset.map(|next| entries_before + next);
        status = status.combine(report_problems(&report, shown > 0));
        has_searched |= report.searched > 0;
        if report.end != End::Complete {
            break;
        }
        entries_before += report.passed + shown;
        request.offset -= report.passed;
        request.limit = request.limit.map(|limit| limit - shown);
    }
    let has_filter = !request.globs.is_empty() || !request.types.is_empty();
    if has_filter && !has_searched {
        warn("no file was searched; a glob or a type never overrides ignore rules");
    }
    Ok(status)
}

/// Prints all of `stream`, and says how many entries that was.
fn print(
    stream: &mut GrepStream,
    printer: &mut Printer,
    request: &Grep,
) -> Result<usize, Box<dyn Error>> {
    let output = redirected_stdout();
    let is_output =
        |path: &Path| output.is_some() && path.is_file() && Handle::from_path(path).ok() == output;
    let mut entries = 0;
    while let Some(found) = stream.next().transpose()? {
        // Printing the matches in our own output would make more of them, without end.
        if !is_output(&found.path) {
            entries += found.lines().len().max(1);
            printer.print(&found, request)?;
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

impl Args {
    fn layout(&self) -> Layout {
        let is_terminal = io::stdout().is_terminal();
        let is_one_file = matches!(&*self.paths, [one] if is_stdin(one) || !one.is_dir());
        let has_paths = self.with_filename || !is_one_file;
        let is_only_stdin = matches!(&*self.paths, [one] if is_stdin(one));
        let is_dumb = || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let has_no_color = || std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());
        Layout {
            is_terminal,
            has_paths,
            has_headings: has_paths && is_terminal && !self.no_heading,
            has_numbers: self.line_number
                || (is_terminal && !is_only_stdin && !self.no_line_number),
            has_colour: match self.color {
                ColorChoice::Auto => is_terminal && !is_dumb() && !has_no_color(),
                choice => choice == ColorChoice::Always,
            },
        }
    }

    fn into_request(self, root: &Path, match_ranges: bool) -> Grep {
        Grep {
            patterns: self.regexp,
            globs: self
                .glob
                .iter()
                .filter(|glob| !glob.is_empty())
                .flat_map(|glob| engine_globs(glob, root, &self.paths))
                .collect(),
            paths: self.paths,
            types: self.types,
            types_not: self.types_not,
            output: if self.files_with_matches {
                GrepOutput::Files
            } else if self.count {
                GrepOutput::Count
            } else {
                GrepOutput::Lines
            },
            case: if self.ignore_case {
                Case::Insensitive
            } else if self.smart_case {
                Case::Smart
            } else {
                Case::Sensitive
            },
            literal: self.fixed_strings,
            word: self.word_regexp,
            invert: self.invert_match,
            multiline: self.multiline,
            dot_all: self.multiline_dotall,
            only_matching: self.only_matching,
            before: self.before_context.or(self.context).unwrap_or(0),
            after: self.after_context.or(self.context).unwrap_or(0),
            definitions: self.show_function,
            match_ranges,
            encoding: self.encoding.filter(|label| label != "auto"),
            no_ignore: self.no_ignore,
            documents: if self.documents { Some(fossick::ALL_DOCUMENTS) } else { None },
            sort: if self.sortr.is_some() { Order::Modified } else { Order::Path }.into(),
            offset: self.page.offset,
            limit: self.page.limit(),
            ..Grep::new("")
        }
    }
}

/// Translates one `-g` into globs for the engine.
///
/// The engine takes a glob as relative to each searched path. rg takes it as relative to the
/// current directory, `root`, where a leading `/` anchors it. A file may match in either way.
fn engine_globs(glob: &str, root: &Path, paths: &[PathBuf]) -> Vec<String> {
    let (sign, body) = match glob.strip_prefix('!') {
        Some(body) => ("!", body),
        None => ("", glob),
    };
    let mut starts = paths.iter().map(PathBuf::as_path).chain([root]);
    if body.starts_with('/') && starts.any(|start| Path::new(body).starts_with(start)) {
        return vec![glob.to_owned()];
    }
    let relative = if body.starts_with('/') { format!(".{body}") } else { body.to_owned() };
    let mut globs = vec![format!("{sign}{relative}")];
    if body.trim_end_matches('/').contains('/') && !paths.is_empty() {
        globs.push(format!("{sign}{}", root.join(relative).display()));
    }
    globs
}
