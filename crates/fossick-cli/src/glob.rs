//! `fossick glob`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use fossick::{Glob, Ignored};
use fossick_shell::process::{Layout, Program, Silenced, Status, buffered, report_problems};

use crate::CommandResult;
use crate::index::UseArgs;
use crate::unconfined::{EngineArgs, Order, PageArgs};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A glob such as 'src/**/*.rs'. One with no / matches a name at any depth
    pattern: String,
    /// The directory that the pattern is relative to [default: the current one]
    path: Option<PathBuf>,
    /// Ignore case
    #[arg(short, long)]
    ignore_case: bool,
    /// Newest first, or by path
    #[arg(long, value_name = "ORDER", default_value = "modified")]
    sort: Order,
    /// Where ignored files go
    #[arg(long, value_name = "WHERE", default_value = "last")]
    ignored: IgnoredFiles,
    /// Leave out hidden files
    #[arg(long)]
    no_hidden: bool,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    index: UseArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum IgnoredFiles {
    Last,
    Mixed,
    Skip,
}

pub(crate) fn run(args: Args) -> CommandResult {
    let request = Glob {
        path: args.path.unwrap_or_default(),
        ignore_case: args.ignore_case,
        sort: args.sort.into(),
        ignored: match args.ignored {
            IgnoredFiles::Last => Ignored::Last,
            IgnoredFiles::Mixed => Ignored::Mixed,
            IgnoredFiles::Skip => Ignored::Skip,
        },
        hidden: !args.no_hidden,
        offset: args.page.offset,
        limit: args.page.limit(),
        ..Glob::new(args.pattern)
    };
    let engine = args.engine.start_with(&args.index)?;
    let (is_terminal, mut stdout) = (io::stdout().is_terminal(), io::stdout().lock());
    let (mut out, layout) = (buffered(&mut stdout), Layout::new(Program::Fossick, is_terminal));
    let mut has_found = false;
    let mut stream = engine.glob_stream(&request);
    while let Some(file) = stream.next().transpose()? {
        has_found = true;
        let end = if file.ignored && is_terminal { " (ignored)\n" } else { "\n" };
        layout.path(&mut out, &file.path, end.as_bytes())?;
        if !stream.has_ready() {
            out.flush()?;
        }
    }
    out.flush()?;
    let has_failed = report_problems(&mut io::stderr(), &stream.report(), Silenced::default());
    Ok(Status::of(has_found, has_failed))
}
