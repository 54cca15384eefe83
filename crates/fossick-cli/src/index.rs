//! `fossick index`, and the flags with which the other commands use what it has stored.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use fossick::{Config, Engine, Error, Glob, Ignored, Sort, StoredIndex};
use fossick_text::shown_path;
use indicatif::{DecimalBytes, HumanCount, HumanDuration, ProgressBar, ProgressStyle};

use crate::shim::index_dir;
use crate::{CommandResult, Status};

/// How often the progress bar moves.
const REDRAW: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The directory to index [default: the current one, unless that is / or the home directory]
    dir: Option<PathBuf>,
    /// Then keep the index current, and tell searches at or below DIR which files to read. Linux only
    #[arg(long, conflicts_with_all = ["status", "remove"])]
    watch: bool,
    /// Describe and check the index that covers DIR
    #[arg(long, conflicts_with_all = ["remove", "deny", "exclude", "trust_stamps", "cache_mb"])]
    status: bool,
    /// Delete the index of DIR
    #[arg(long, conflicts_with_all = ["deny", "exclude", "trust_stamps", "cache_mb"])]
    remove: bool,
    /// Read and store nothing that matches this gitignore-style glob
    #[arg(long, value_name = "GLOB")]
    deny: Vec<String>,
    /// Do not index what matches this glob
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Index on macOS, Windows or any local file system. Searches must then be given this flag too
    #[arg(long)]
    trust_stamps: bool,
    /// The most memory for the list of files; the default is enough for a million [default: 256]
    #[arg(long, value_name = "N")]
    cache_mb: Option<usize>,
}

#[derive(clap::Args)]
pub(crate) struct UseArgs {
    /// Do not use an index that `fossick index` has stored
    #[arg(long)]
    pub(crate) no_index: bool,
    /// Believe, as git status does, that a file with the same stat is unchanged. This lets macOS, Windows
    /// and any local file system use an index
    #[arg(long)]
    pub(crate) trust_stamps: bool,
}

impl UseArgs {
    /// A server keeps an index up to date, but makes none.
    #[cfg(feature = "mcp")]
    pub(crate) fn for_server(&self, config: Config) -> Config {
        let config = Config { update_cache: true, ..self.for_one_call(config) };
        match &config.index_dir {
            Some(dir) if StoredIndex::find(dir, &config.root).is_some() => config,
            _ => config.without_stored_index(),
        }
    }

    /// For a process that ends before anything it indexed could save time.
    pub(crate) fn for_one_call(&self, config: Config) -> Config {
        let (index_dir, trust_stamps) = (index_dir(), self.trust_stamps);
        let config = Config { index_dir, trust_stamps, update_cache: false, ..config };
        if self.no_index { config.without_stored_index() } else { config }
    }
}

pub(crate) fn run(args: Args) -> CommandResult {
    let index_dir = index_dir().ok_or("there is no home directory to keep an index in")?;
    let dir = args.dir.as_deref().unwrap_or(Path::new("."));
    // The index of a directory that has gone can still be described and removed.
    let dir = dir.canonicalize().or_else(|_| std::path::absolute(dir))?;
    let dir = shown_path(&dir).into_owned();
    if !args.status && !args.remove {
        if args.dir.is_none() && fossick::is_too_broad_for_root(&dir) {
            return Err(
                format!("{dir:?} holds far more than a project; name it to index it").into()
            );
        }
        return build(args, dir, &index_dir);
    }
    let Some(index) = StoredIndex::find(&index_dir, &dir) else {
        writeln!(io::stdout(), "There is no index for {dir:?}.")?;
        return Ok(Status::NothingFound);
    };
    if args.status {
        return print_status(&index);
    }
    if index.root() != dir && (dir.exists() || index.root().exists()) {
        let root = shown_path(index.root());
        return Err(format!("{dir:?} has no index of its own; that of {root:?} covers it").into());
    }
    let root = shown_path(index.root()).into_owned();
    index.remove()?;
    writeln!(io::stdout(), "Removed the index of {root:?}.")?;
    Ok(Status::Success)
}

fn build(args: Args, dir: PathBuf, index_dir: &Path) -> CommandResult {
    let (start, defaults) = (Instant::now(), Config::new(&dir));
    if args.watch && !cfg!(target_os = "linux") {
        return Err("--watch needs Linux".into());
    }
    let config = Config {
        deny: crate::confined::deny_globs(&args.deny, &dir, &[]),
        exclude: args.exclude,
        trust_stamps: args.trust_stamps,
        index_dir: Some(index_dir.to_owned()),
        cache_bytes: args.cache_mb.map_or(defaults.cache_bytes, |it| it.saturating_mul(1_000_000)),
        timeout: Duration::MAX,
        ..defaults
    };
    let engine = Engine::with_config(if args.watch { config.for_index_watcher() } else { config })?;
    StoredIndex::remove_orphans(index_dir);
    let warmed = warm_with_progress(&engine);
    let index = StoredIndex::find(index_dir, &dir);
    if let Err(error) = warmed {
        if let Some(unfinished) = index.filter(|index| index.saved().is_none()) {
            unfinished.remove()?;
        }
        return Err(error
            .to_string()
            .replace("`trust_stamps` is not set", "--trust-stamps was not given")
            .into());
    }
    let (index, status) = (index.ok_or("the index was removed meanwhile")?, engine.status());
    let summary = format!(
        "Indexed {} text {} of {:?} in {:.1} s. The index takes {}.",
        HumanCount(status.indexed_files as u64),
        if status.indexed_files == 1 { "file" } else { "files" },
        shown_path(index.root()),
        start.elapsed().as_secs_f64(),
        DecimalBytes(index.bytes()),
    );
    #[cfg(target_os = "linux")]
    if args.watch {
        return watch(engine, &summary);
    }
    writeln!(io::stdout(), "{summary}")?;
    if let Some(reason) = status.cache.reason {
        return Err(format!("{reason}; see --cache-mb and --trust-stamps").into());
    }
    Ok(Status::Success)
}

/// Prints one line once searches can ask the watcher, and then serves them until it is killed.
#[cfg(target_os = "linux")]
fn watch(engine: Engine, summary: &str) -> CommandResult {
    let status = engine.status();
    let watcher = fossick::IndexWatcher::new(engine.clone())?;
    // The first walk by rg's rules takes too long for a search to wait for, and makes later ones quick.
    let first_search =
        fossick_shell::ShellCommand::new(["rg", "--no-config", "fossick_is_watching"]);
    let _ = first_search.run(&engine, &mut io::sink(), &mut io::sink());
    for reason in [status.cache.reason, status.watch.reason].into_iter().flatten() {
        crate::warn(reason);
    }
    writeln!(io::stdout(), "{summary} Watching it.")?;
    watcher.run(&fossick::CancelToken::new())?;
    Ok(Status::Success)
}

fn warm_with_progress(engine: &Engine) -> Result<(), Error> {
    if !io::stderr().is_terminal() {
        return engine.warm(None, None).map(drop);
    }
    let files = Glob { sort: Sort::Path, ignored: Ignored::Skip, hidden: true, ..Glob::new("**") };
    let bar = ProgressBar::new(engine.glob_stream(&files).count() as u64);
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} files");
    bar.set_style(style.expect("the template is valid"));
    let warmed = std::thread::scope(|scope| {
        let warming = scope.spawn(|| engine.warm(None, None));
        while !warming.is_finished() {
            bar.set_position(engine.status().indexed_files as u64);
            std::thread::sleep(REDRAW);
        }
        warming.join().expect("the engine does not panic")
    });
    bar.finish_and_clear();
    warmed.map(drop)
}

fn print_status(index: &StoredIndex) -> CommandResult {
    let mut stdout = io::stdout();
    writeln!(stdout, "Directory:  {:?}", shown_path(index.root()))?;
    writeln!(stdout, "Stored in:  {:?}", shown_path(index.location()))?;
    writeln!(stdout, "Size:       {}", DecimalBytes(index.bytes()))?;
    if let Some(age) = index.saved().and_then(|saved| saved.elapsed().ok()) {
        writeln!(stdout, "Saved:      {} ago", HumanDuration(age))?;
    }
    match index.check() {
        Ok(files) => writeln!(stdout, "Text files: {}", HumanCount(files))?,
        Err(error) => return Err(format!("{error}; `fossick index` builds it again").into()),
    }
    Ok(Status::Success)
}
