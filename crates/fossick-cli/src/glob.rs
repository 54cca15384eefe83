//! `fossick glob`

use std::io::Write;
use std::path::PathBuf;

use fossick::{Glob, Ignored};

use crate::CommandResult;
use crate::index::UseArgs;
use crate::output::{self, Layout};
use crate::unconfined::{EngineArgs, Order, PageArgs, Silenced, report_problems};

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
    let (mut out, layout) = (output::stdout(), Layout::new());
    let mut has_found = false;
    let mut stream = engine.glob_stream(&request);
    while let Some(file) = stream.next().transpose()? {
        has_found = true;
        let end = if file.ignored && layout.is_terminal { " (ignored)\n" } else { "\n" };
        layout.path(&mut out, &file.path, end.as_bytes())?;
        if !stream.has_ready() {
            out.flush()?;
        }
    }
    out.flush()?;
    Ok(report_problems(&stream.report(), has_found, Silenced::default()))
}
