//! `rg`: from its command line to a search by its own rules, or to the real program.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use bstr::ByteSlice;
use fossick_search::{BinaryFiles, FileChoice, Grep, OnNul};
use fossick_text::Encoding;
use ignore::overrides::OverrideBuilder;

use super::messages::{RgDialect, check_pattern, refuse_flag};
use super::options::Options;
use super::types::Types;
use super::{flags, note_on_replacement, parse, pattern_files};
use crate::NotMine;
use crate::environment::{Environment, PathKind, has_dirs, is_one_file};
use crate::flag::FlagError;
use crate::inputs::{Input, OutputFile};
use crate::messages::Status;
use crate::print::Mode;
use crate::search::{Plan, Program, Search};

/// How many bytes rg reads at once.
const READ_BYTES: usize = 64 << 10;
/// The most paths for which rg maps the files into memory, if all are files.
const MAPPED_PATHS: usize = 10;

/// Why a command ends before its search.
pub(super) enum Refusal {
    /// rg's own message.
    Error(String),
    NotMine(NotMine),
}

impl From<NotMine> for Refusal {
    fn from(not_mine: NotMine) -> Self {
        Self::NotMine(not_mine)
    }
}

pub(crate) fn plan(args: &[OsString], environment: &Environment<'_>) -> Result<Plan, NotMine> {
    match plan_search(args, environment) {
        Ok(plan) => Ok(plan),
        Err(Refusal::Error(message)) => {
            Ok(Plan::reply(String::new(), format!("rg: {message}\n"), Status::Failed))
        }
        Err(Refusal::NotMine(not_mine)) => Err(not_mine),
    }
}

fn plan_search(args: &[OsString], environment: &Environment<'_>) -> Result<Plan, Refusal> {
    let (mut options, words) = parse_with_config(args, environment)?;
    check_is_served(&options)?;
    let mut paths =
        options.take_pattern(words).map_err(|message| Refusal::Error(message.into()))?;
    let has_pattern = !options.searches_text() || add_pattern_files(&mut options, environment)?;
    let has_implicit_path = paths.is_empty();
    if has_implicit_path && environment.is_process() && options.falls_back_on_stdin() {
        paths.push("-".into());
    }
    let kinds = environment.look_at(&paths)?;
    let (is_one_file, has_dirs) = (is_one_file(&kinds), has_dirs(&kinds));
    if has_dirs && options.maps_files == Some(true) {
        // rg looks for a NUL only at the start of a file that it maps.
        return Err(NotMine::new("--mmap is not supported for a directory").into());
    }
    options.settle(&paths, is_one_file);

    if options.layout.mode == Mode::TypeList {
        let types = Types::new(&options.types, true)?;
        types.chosen_globs(&options.types).map_err(unknown_type)?;
        return Ok(Plan::reply(types.list(), String::new(), Status::Success));
    }
    settle_files(&mut options, has_dirs, environment)?;
    let cannot_match =
        options.request.max_count == Some(0) || (!has_pattern && !options.request.invert);
    if cannot_match && options.searches_text() {
        return Ok(Plan::reply(String::new(), String::new(), Status::NothingFound));
    }
    let is_threaded = !options.is_sorted && !is_one_file && options.engine.threads != 1;
    settle_text(&mut options, &kinds);
    settle_printing(&mut options, is_threaded)?;
    let missing_ignore_files = take_missing(&mut options.rules.files.ignore_files, environment)?;
    check_anchors(&options.request)?;
    options.request.emulation = Some(options.rules.clone());
    check_pattern(&options, environment)?;

    let mut dialect =
        RgDialect::new(&options, note_on_replacement(args, &options), has_implicit_path);
    let skips_output = has_dirs && options.searches_text() && environment.is_process();
    let output_file = if skips_output { OutputFile::find() } else { None };
    if output_file.as_ref().is_some_and(|output| paths.iter().any(|path| output.is_at(path))) {
        return Err(NotMine::new("a search of the output file is not supported").into());
    }
    let inputs = inputs_of(paths, kinds, &mut dialect);
    dialect.missing_ignore_files = missing_ignore_files;
    environment.apply_to(&mut options.request, has_dirs);
    options.engine.no_index = !has_dirs;
    if is_one_file {
        options.engine.threads = 1;
    }
    let search = Search {
        inputs,
        stops_at_first: options.stops_at_first(),
        output_file,
        dialect: Box::new(dialect),
        request: options.request,
        layout: options.layout,
    };
    Ok(Plan::search(search, options.engine))
}

/// Parses the flags of rg's configuration file, if there is one, and then `args`.
fn parse_with_config(
    args: &[OsString],
    environment: &Environment<'_>,
) -> Result<(Options, Vec<OsString>), Refusal> {
    let parse = |args: &[OsString]| -> Result<_, FlagError> {
        let mut options = Options::new(Program::Rg, environment.is_terminal());
        let words = parse(args, flags::RG, &mut options)?;
        Ok((options, words))
    };
    let (options, words) = parse(args).map_err(refuse_flag)?;
    let path = std::env::var_os("RIPGREP_CONFIG_PATH").unwrap_or_default();
    if options.skips_config || path.is_empty() {
        return Ok((options, words));
    }
    let path = PathBuf::from(path);
    if path.is_relative() {
        // In a host, the command's directory would choose a file that the policy has not seen.
        environment.require_process("a relative RIPGREP_CONFIG_PATH")?;
    }
    // A pipe could not be read again by the real program.
    let text = environment
        .run_blocking(move || Ok(if path.is_file() { std::fs::read(path).ok() } else { None }))?;
    let text = text.ok_or_else(|| {
        NotMine::mistake("the file that RIPGREP_CONFIG_PATH names cannot be read")
    })?;
    let mut all_args = Vec::new();
    for line in text.lines().map(<[u8]>::trim).filter(|line| !line.is_empty() && line[0] != b'#') {
        let arg = line
            .to_os_str()
            .map_err(|_| NotMine::mistake("rg's configuration file is not UTF-8"))?;
        all_args.push(arg.to_owned());
    }
    all_args.extend_from_slice(args);
    parse(&all_args).map_err(refuse_flag)
}

/// Refuses the values of flags for which our answer would not be rg's.
fn check_is_served(options: &Options) -> Result<(), NotMine> {
    if options.times_unrestricted > 3 {
        return Err(NotMine::mistake(
            "error parsing flag -u: flag can only be repeated up to 3 times",
        ));
    }
    if let Some(label) = &options.request.encoding
        && Encoding::for_label(label)
            .is_ok_and(|it| it == Encoding::UTF_8 || it.name().starts_with("UTF-32"))
    {
        return Err(NotMine::new(format!("--encoding {label} is not supported")));
    }
    for glob in options.globs.iter().chain(&options.globs_any_case) {
        // To rg 15.2.0, a bare `!` matches everything, and a class can match a `/` and has no POSIX names.
        let has_odd_class = ["[!", "[^", "[/", "/]", "[[:"].iter().any(|part| glob.contains(part));
        if glob.contains(['\n', '\r']) || glob.trim_end() == "!" || has_odd_class {
            return Err(NotMine::new(format!("the glob {glob:?} is not supported")));
        }
    }
    Ok(())
}

/// Refuses `\A` and `\z` in a search by lines. rg then finds a line, but not always the match in it.
fn check_anchors(request: &Grep) -> Result<(), NotMine> {
    let has_anchor = |pattern: &String| {
        pattern.split(r"\\").any(|part| part.contains(r"\A") || part.contains(r"\z"))
    };
    let needs_matches =
        request.match_ranges || request.only_matching || request.replacement.is_some();
    if needs_matches
        && !request.multiline
        && !request.literal
        && request.patterns.iter().any(has_anchor)
    {
        return Err(NotMine::new(r"\A and \z are not supported with the places of matches"));
    }
    Ok(())
}

/// Reads the files of `-f`, and returns whether there is any pattern.
fn add_pattern_files(
    options: &mut Options,
    environment: &Environment<'_>,
) -> Result<bool, NotMine> {
    for (_, path) in &options.pattern_files {
        environment.require_process("-f")?;
        // If the engine then refused the patterns, the real program could not read them again.
        if matches!(environment.look_at(std::slice::from_ref(path))?[..], [Ok(PathKind::Stream)]) {
            return Err(NotMine::new("-f is supported only for a regular file"));
        }
    }
    pattern_files::add(options).map_err(NotMine::mistake)
}

/// Completes the rules that choose files.
fn settle_files(
    options: &mut Options,
    has_dirs: bool,
    environment: &Environment<'_>,
) -> Result<(), Refusal> {
    let rules = &mut options.rules.files;
    if !options.types.is_empty() {
        rules.type_globs = Types::new(&options.types, false)?
            .chosen_globs(&options.types)
            .map_err(unknown_type)?;
    }
    (rules.globs, rules.globs_any_case) =
        (std::mem::take(&mut options.globs), std::mem::take(&mut options.globs_any_case));
    let mut checker = OverrideBuilder::new("");
    if rules.type_globs.iter().any(|glob| checker.add(glob).is_err()) {
        return Err(NotMine::mistake("a glob of --type-add does not parse").into());
    }
    for glob in rules.globs.iter().chain(&rules.globs_any_case) {
        checker.add(glob).map_err(|error| Refusal::Error(error.to_string()))?;
    }
    if options.skips_named_ignore_files {
        rules.ignore_files.clear();
    }
    rules.ignores.git_exclude &= rules.ignores.git;
    if has_dirs && rules.ignores.git && options.reads_global_ignore_file {
        let find =
            || Ok(ignore::gitignore::gitconfig_excludes_path().filter(|path| path.is_file()));
        rules.global_ignore_file = environment.run_blocking(find)?;
    }
    Ok(())
}

/// Takes out of `paths` those that lead nowhere, each with the system's reason.
fn take_missing(
    paths: &mut Vec<PathBuf>,
    environment: &Environment<'_>,
) -> Result<Vec<(PathBuf, String)>, NotMine> {
    let (kinds, mut missing) = (environment.look_at(paths)?, Vec::new());
    for (path, kind) in std::mem::take(paths).into_iter().zip(kinds) {
        match kind {
            Ok(PathKind::File) => paths.push(path),
            Ok(_) => {
                return Err(NotMine::new("--ignore-file is supported only for a regular file"));
            }
            Err(error) => missing.push((path, error.to_string())),
        }
    }
    Ok(missing)
}

fn unknown_type(name: &str) -> Refusal {
    Refusal::Error(format!("unrecognized file type: {name}"))
}

/// Completes the rules for reading the files, which are of these `kinds` if they are named.
fn settle_text(options: &mut Options, kinds: &[io::Result<PathKind>]) {
    let is_each = |wanted| {
        !kinds.is_empty() && kinds.iter().all(|kind| kind.as_ref().is_ok_and(|it| *it == wanted))
    };
    let (request, rules) = (&mut options.request, &mut options.rules.text);
    let would_map =
        options.maps_files.unwrap_or(kinds.len() <= MAPPED_PATHS && is_each(PathKind::File));
    let is_mapped = would_map
        && !cfg!(target_os = "macos")
        && request.encoding.is_none()
        && !is_each(PathKind::Stream);
    let searches_on = if is_mapped { OnNul::Report } else { OnNul::EndLine };
    (rules.on_nul, rules.on_nul_if_named) = match request.binary {
        BinaryFiles::Skip => (OnNul::Stop, searches_on),
        BinaryFiles::Text => (OnNul::Search, OnNul::Search),
        _ => (searches_on, searches_on),
    };
    rules.read_bytes = READ_BYTES;
    // Only JSON has the lines of a binary file.
    request.binary =
        if options.layout.mode == Mode::Json { BinaryFiles::Text } else { BinaryFiles::FirstMatch };
}

/// Completes what the engine reports and the printer prints, where rg differs from `fossick grep`.
fn settle_printing(options: &mut Options, is_threaded: bool) -> Result<(), NotMine> {
    let (request, layout, rules) =
        (&mut options.request, &mut options.layout, &mut options.rules.text);
    layout.is_threaded = is_threaded;
    if rules.is_crlf {
        layout.line_end = b"\r\n";
    }
    match layout.mode {
        Mode::Lines if request.only_matching => {
            (layout.cuts_out_matches, request.match_ranges, request.only_matching) =
                (true, true, false);
        }
        Mode::Json => layout.path_separator = None,
        Mode::Count | Mode::CountMatches => rules.reports_every_file = layout.has_zero_counts,
        Mode::FilesWithoutMatch => {
            (rules.reports_every_file, request.files) = (true, FileChoice::Matching)
        }
        _ => {}
    }
    let shows_matches = request.match_ranges || request.replacement.is_some();
    if shows_matches && rules.is_crlf && request.multiline {
        // The engine's matches cannot start between a CR and its LF.
        return Err(NotMine::new("--crlf is not supported with both -U and the places of matches"));
    }
    let has_end_anchor = request.patterns.iter().any(|pattern| pattern.contains('$'));
    if request.multiline && request.replacement.is_some() && has_end_anchor {
        // rg finds no empty match to replace at the end of a last line that has no newline.
        return Err(NotMine::new("-r is not supported with both -U and a $"));
    }
    let has_context = request.before > 0 || request.after > 0;
    if request.invert
        && has_context
        && shows_matches
        && matches!(layout.mode, Mode::Lines | Mode::Json)
    {
        return Err(NotMine::new(
            "-v is not supported with both context and the places of matches",
        ));
    }
    Ok(())
}

/// The inputs for `paths`. Those that lead nowhere are left to `dialect` to report.
fn inputs_of(
    paths: Vec<PathBuf>,
    kinds: Vec<io::Result<PathKind>>,
    dialect: &mut RgDialect,
) -> Vec<Input> {
    if paths.is_empty() {
        return vec![Input::Paths(Vec::new())];
    }
    let mut present = Vec::new();
    for (path, kind) in paths.into_iter().zip(kinds) {
        match kind {
            Ok(kind) => present.push((path, kind)),
            Err(error) => dialect.missing.push((path, error.to_string())),
        }
    }
    Input::group(present)
}
