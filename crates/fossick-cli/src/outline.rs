//! `fossick outline`

use std::io::{self, Write};
use std::path::PathBuf;

use fossick::{ReadFile, escape};
use fossick_text::shown_path;

use crate::unconfined::EngineArgs;
use crate::{CommandResult, Status, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Source files, Markdown or documents
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The encoding of text with no BOM, such as gbk
    #[arg(short = 'E', long)]
    encoding: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(crate) fn run(args: Args) -> CommandResult {
    let engine = args.engine.start()?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    let mut status = Status::NothingFound;
    for file in &args.files {
        let request = ReadFile { encoding: args.encoding.clone(), ..ReadFile::new(file) };
        let outline = fossick::outline_with_gaps(&engine, &request);
        let shown = shown_path(file);
        if let Ok((_, Some(gaps))) = &outline {
            warn(format_args!("{shown:?}: {gaps}"));
        }
        match outline {
            Ok((entries, _)) if entries.is_empty() => {
                warn(format_args!("{shown:?} has no definitions"))
            }
            Ok((entries, _)) => {
                if args.files.len() > 1 {
                    writeln!(out, "{}", escape(&file.to_string_lossy()))?;
                }
                for entry in entries {
                    writeln!(out, "{entry}")?;
                }
                status = status.combine(Status::Success);
            }
            Err(error) => {
                warn(error);
                status = Status::Failed;
            }
        }
        out.flush()?;
    }
    Ok(status)
}
