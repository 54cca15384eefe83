//! `fossick read`

use std::io::{self, Write};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use fossick::{End, ReadFile, ReadFormat, Region};
use fossick_text::shown_path;

use crate::budget::BudgetArgs;
use crate::index::UseArgs;
use crate::unconfined::EngineArgs;
use crate::{CommandResult, Status, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The file to read, or the directory to list or to find a symbol in
    file: PathBuf,
    /// Read the content from standard input. FILE is then only its name
    #[arg(long)]
    stdin: bool,
    /// Show only this definition: a name, Type.name, or the number of a line in it. With a directory, it is found in any file below
    #[arg(short, long, value_name = "NAME")]
    symbol: Option<String>,
    /// How many levels of a directory to list
    #[arg(short, long, value_name = "N", default_value_t = 1)]
    depth: u64,
    /// The first line, from 1; a negative one counts from the end
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    offset: i64,
    /// How many lines
    #[arg(long, value_name = "N", default_value_t = 1000)]
    limit: u64,
    /// The first character of the first line
    #[arg(long, value_name = "N", default_value_t = 1)]
    column: u64,
    /// PDF pages, slides or sheets: 3, 1-5, 10- or 1,4-6
    #[arg(long)]
    pages: Option<String>,
    /// What to make of the file [default: images of PDF pages, unless lines are asked for]
    #[arg(long)]
    format: Option<Format>,
    /// The part of an image to show, in its pixels
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = parse_region)]
    region: Option<Region>,
    /// The encoding of text with no BOM, such as gbk
    #[arg(short = 'E', long)]
    encoding: Option<String>,
    /// Save the images in this directory, as 1.png, 2.jpeg and so on. No file is overwritten
    #[arg(long, value_name = "DIR")]
    save_images: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    index: UseArgs,
    #[command(flatten)]
    budget: BudgetArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Render PDF pages
    Image,
    /// Extract a PDF's text
    Text,
    /// Give a notebook's JSON, and fold no base64 data
    Raw,
}

fn parse_region(text: &str) -> Result<Region, &'static str> {
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|it| it.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) => Ok(Region { x, y, width, height }),
        _ => Err("it must be four numbers of pixels"),
    }
}

pub(crate) fn run(args: Args) -> CommandResult {
    // Only a search for definitions has a use for an index.
    let is_search = args.symbol.is_some() && args.file.is_dir();
    let engine =
        if is_search { args.engine.start_with(&args.index)? } else { args.engine.start()? };
    let defaults = ReadFile::new(args.file);
    let request = ReadFile {
        bytes: if args.stdin { Some(crate::stdin::bytes()?.into()) } else { None },
        offset: args.offset,
        limit: args.limit,
        column: args.column,
        symbol: args.symbol,
        depth: args.depth,
        outline_rest: true,
        pages: args.pages,
        format: args.format.map(|format| match format {
            Format::Image => ReadFormat::Image,
            Format::Text => ReadFormat::Text,
            Format::Raw => ReadFormat::Raw,
        }),
        fold_base64: true,
        region: args.region,
        budget: args.budget.applied_to(defaults.budget),
        encoding: args.encoding,
        ..defaults
    };
    let mut out = io::stdout().lock();
    let mut written = Ok(());
    let content = fossick::read_file_streaming(&engine, &request, |text| {
        if written.is_ok() {
            written = out.write_all(text.as_bytes());
        }
    })?;
    written?;
    writeln!(out)?;
    if let Some(dir) = args.save_images {
        std::fs::create_dir_all(&dir)?;
        for (number, image) in (1..).zip(&content.images) {
            let path =
                dir.join(format!("{number}.{}", image.media_type.trim_start_matches("image/")));
            let mut file = std::fs::File::create_new(&path)
                .map_err(|error| format!("{:?}: {error}", shown_path(&path)))?;
            file.write_all(&BASE64_STANDARD.decode(&image.data)?)?;
        }
    } else if !content.images.is_empty() {
        warn("images are not printed; keep them with --save-images DIR");
    }
    Ok(if content.end == End::Timeout { Status::Failed } else { Status::Success })
}
