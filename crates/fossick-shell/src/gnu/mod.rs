//! `grep`: from the command line of a recursive search to GNU grep's own answer. Every other command is
//! left to the real program.

mod flags;
mod locale;
mod messages;
mod name_filter;
mod parse;
mod syntax;
mod translate;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use fossick_search::{BinaryFiles, Emulation, GrepOutput, OnNul};

use crate::NotMine;
use crate::environment::{Environment, PathKind, is_one_file, is_stdin};
use crate::inputs::{Input, OutputFile};
use crate::print::Mode;
use crate::search::{EngineSettings, Plan, Search};
use flags::Options;
use locale::Locale;
use messages::GrepDialect;
use name_filter::NameFilter;

/// How many bytes GNU grep reads at once.
const READ_BYTES: usize = 96 << 10;
/// The largest file of patterns that is read. The engine takes no more.
const PATTERN_FILE_BYTES: u64 = 32 << 10;

pub(crate) fn plan(args: &[OsString], environment: &Environment<'_>) -> Result<Plan, NotMine> {
    let (mut options, mut words) = flags::parse(args)?;
    if !options.is_recursive {
        return Err(NotMine::new("a search without -r is not supported"));
    }
    if std::env::var_os("POSIXLY_CORRECT").is_some() {
        return Err(NotMine::new("POSIXLY_CORRECT is not supported"));
    }
    if options.colours_terminal && environment.is_terminal() {
        return Err(NotMine::new("--color is not supported"));
    }
    let locale = environment.run_blocking(|| Ok(Locale::from_environment()))??;
    let patterns = take_patterns(&mut options, &mut words, environment)?;
    let paths: Vec<_> = words.into_iter().map(PathBuf::from).collect();
    let kinds = environment.look_at(&paths)?;
    if kinds.iter().any(|kind| matches!(kind, Ok(PathKind::Stream))) {
        return Err(NotMine::new("a recursive search of a stream is not supported"));
    }
    if environment.is_process() {
        check_output(&mut options, &paths, environment)?;
    }
    let mut rules = settle(&mut options, locale, is_one_file(&kinds))?;
    options.request.patterns = translate::patterns(&patterns, &options, locale)?;
    let filter = NameFilter::new(&options.file_globs, &options.excluded_dirs, locale)?;
    rules.files.globs = filter.engine_globs();

    let (mut present, mut missing) = (Vec::new(), Vec::new());
    for (path, kind) in paths.iter().zip(kinds) {
        match kind {
            Ok(kind) if filter.skips_named(path, kind == PathKind::Dir) => {}
            Ok(kind) => present.push((with_one_last_slash(path), kind)),
            Err(error) => missing.push((path.clone(), error.to_string())),
        }
    }
    let has_dirs = paths.is_empty() || present.iter().any(|(_, kind)| *kind == PathKind::Dir);
    let Options { mut request, layout, silenced, follows_links, .. } = options;
    request.emulation = Some(rules);
    environment.apply_to(&mut request, has_dirs);
    let search = Search {
        request,
        inputs: if paths.is_empty() {
            vec![Input::Paths(Vec::new())]
        } else {
            Input::group(present)
        },
        stops_at_first: options.stops_at_first,
        layout,
        output_file: None,
        dialect: Box::new(GrepDialect { silenced, missing, filter, follows_links }),
    };
    Ok(Plan::search(search, EngineSettings { no_index: !has_dirs, ..EngineSettings::default() }))
}

/// Every pattern of the command, each of one line. If no flag gives any, it is the first of `words`.
fn take_patterns(
    options: &mut Options,
    words: &mut Vec<OsString>,
    environment: &Environment<'_>,
) -> Result<Vec<Vec<u8>>, NotMine> {
    let mut texts = std::mem::take(&mut options.patterns);
    for path in &options.pattern_files {
        environment.require_process("-f")?;
        let is_small =
            path.metadata().is_ok_and(|it| it.is_file() && it.len() <= PATTERN_FILE_BYTES);
        let text = if is_small && !is_stdin(path) {
            std::fs::read(path).unwrap_or_default()
        } else {
            Vec::new()
        };
        if text.is_empty() {
            return Err(NotMine::new(
                "-f is supported only for a small regular file that has a pattern",
            ));
        }
        texts.push(text.strip_suffix(b"\n").unwrap_or(&text).to_vec());
    }
    if texts.is_empty() {
        if words.is_empty() {
            return Err(NotMine::mistake("there is no pattern"));
        }
        let text = words.remove(0).into_encoded_bytes();
        // GNU grep takes `\-x` for `-x`, as a way to pass a pattern that starts with a dash.
        let has_quoted_dash =
            text.starts_with(br"\-") && options.syntax != Some(flags::Syntax::Fixed);
        texts.push(text[usize::from(has_quoted_dash)..].to_vec());
    }
    Ok(texts
        .iter()
        .flat_map(|text| text.split(|&byte| byte == b'\n'))
        .map(<[u8]>::to_vec)
        .collect())
}

/// Looks at where the process's output goes. GNU grep prints nothing to `/dev/null`, and has a message
/// for an output file that it would search.
fn check_output(
    options: &mut Options,
    paths: &[PathBuf],
    environment: &Environment<'_>,
) -> Result<(), NotMine> {
    if let Some(output) = OutputFile::find() {
        let is_below = |output: &Path, path: &PathBuf| {
            path.canonicalize().is_ok_and(|real| output.starts_with(real))
        };
        let is_searched = match &output.path {
            Some(output) if paths.is_empty() => output.starts_with(&environment.dir),
            Some(output) => paths.iter().any(|path| is_below(output, path)),
            None => true,
        };
        // A link may lead to it from anywhere.
        if is_searched || options.follows_links || output.has_other_names() {
            return Err(NotMine::new("a search of the output file is not supported"));
        }
    } else if Path::new("/proc/self/fd/1")
        .read_link()
        .is_ok_and(|path| path == Path::new("/dev/null"))
    {
        options.discards_output = true;
    }
    Ok(())
}

/// Completes the request and the layout, and gives the rules of the search but for its globs.
fn settle(options: &mut Options, locale: Locale, is_one_file: bool) -> Result<Emulation, NotMine> {
    let Options { request, layout, .. } = options;
    let mut rules = Emulation::default();
    (rules.files.follows_links, rules.files.checks_dirs_for_loops) =
        (options.follows_links, options.follows_links);
    let text = &mut rules.text;
    (text.on_nul, text.on_nul_if_named) = (options.on_nul, options.on_nul);
    (text.read_bytes, text.keeps_bom) = (READ_BYTES, true);
    request.binary = BinaryFiles::FirstMatch;

    let has_context = options.before.or(options.after).or(options.context).is_some();
    request.before = options.before.or(options.context).unwrap_or(0);
    request.after = options.after.or(options.context).unwrap_or(0);
    if !has_context {
        layout.context_separator = None;
    }
    layout.has_paths = options.paths.unwrap_or(!is_one_file);
    layout.hides_invalid_utf8 = locale.is_utf8 && options.on_nul != OnNul::Search;
    layout.is_quiet = options.stops_at_first || options.discards_output;
    (layout.mode, request.output) = match options.listing {
        _ if layout.is_quiet => (Mode::FilesWithMatches, GrepOutput::Files),
        Some(mode) => (mode, GrepOutput::Files),
        None if options.counts => (Mode::Count, GrepOutput::Count),
        None => (Mode::Lines, GrepOutput::Lines),
    };
    text.reports_every_file = matches!(layout.mode, Mode::Count | Mode::FilesWithoutMatch);
    layout.has_zero_counts = true;
    layout.cuts_out_matches &= layout.mode == Mode::Lines;
    (request.match_ranges, text.takes_longest) = (layout.cuts_out_matches, layout.cuts_out_matches);
    if layout.cuts_out_matches && (has_context || request.invert) {
        return Err(NotMine::new("-o is not supported with context or with -v"));
    }
    if request.max_count == Some(0) {
        return Err(NotMine::new("-m 0 is not supported"));
    }
    Ok(rules)
}

/// `path`, as GNU grep spells the start of its files' paths: `dir//` gives `dir/file`.
fn with_one_last_slash(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) if text.len() > 2 && text.ends_with("//") => {
            format!("{}/", text.trim_end_matches('/')).into()
        }
        _ => path.to_owned(),
    }
}
