//! `fossick grep`: rg's flags and output, with the engine's own defaults and messages.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use fossick_search::{Error, Grep, Report};
use fossick_text::shown_path;

use super::options::{Options, TypeChange};
use super::own_globs::engine_globs;
use super::{flags, note_on_replacement, parse, pattern_files, types};
use crate::NotMine;
use crate::environment::{Environment, OwnFeatures, PathKind, has_dirs, is_one_file, is_stdin};
use crate::flag::FlagError;
use crate::inputs::{Input, OutputFile};
use crate::messages::{Silenced, Status, report_problems, warn};
use crate::print::Mode;
use crate::search::{Dialect, Plan, Program, Search};

/// GNU grep's flags that people type here, each with what to write in its place.
const GREP_FLAGS: [(&str, &str); 6] = [
    ("--include", "-g GLOB"),
    ("--exclude", "-g '!GLOB'"),
    ("--exclude-dir", "-g '!NAME/'"),
    ("--recursive", "nothing: every search is recursive"),
    ("-R", "nothing: every search is recursive"),
    ("--extended-regexp", "nothing: every pattern is extended"),
];

/// One flag of `fossick grep`, for its help and its completions.
pub struct FlagHelp {
    /// The heading that it is listed under.
    pub heading: &'static str,
    /// Its spellings, with spaces between.
    pub names: &'static str,
    /// What its value is called, if it takes one.
    pub value_name: Option<&'static str>,
    /// What it does.
    pub help: &'static str,
}

/// The flags that `fossick grep --help` lists.
pub fn own_flags() -> impl Iterator<Item = FlagHelp> {
    let tables = flags::SHARED.into_iter().chain([("Beyond rg", flags::OWN)]);
    tables.flat_map(|(heading, flags)| {
        let listed = flags.iter().filter(|flag| !flag.help.is_empty());
        listed.map(move |flag| FlagHelp {
            heading,
            names: flag.names,
            value_name: flag.value_name(),
            help: flag.help,
        })
    })
}

/// The messages of one search.
struct OwnDialect {
    features: Option<OwnFeatures>,
    silenced: Silenced,
    note: Option<String>,
    missing: Vec<PathBuf>,
    /// What to say if no file is searched.
    advice_if_none_searched: Option<&'static str>,
}

/// Reads a command line. It is [`NotMine`] only if it asks for help or the version.
pub(crate) fn plan(args: &[OsString], environment: &Environment<'_>) -> Result<Plan, NotMine> {
    let mut options = Options::new(Program::Fossick, environment.is_terminal());
    let planned = match parse(args, flags::OWN, &mut options) {
        Ok(words) => plan_search(options, words, args, environment),
        Err(FlagError::Unknown(flag)) if ["-h", "--help", "-V", "--version"].contains(&&*flag) => {
            return Err(NotMine::new(flag));
        }
        Err(error) => Err(explain(error)),
    };
    Ok(planned.unwrap_or_else(|message| {
        let mut stderr = Vec::new();
        warn(&mut stderr, message);
        Plan::reply(String::new(), String::from_utf8_lossy(&stderr).into_owned(), Status::Failed)
    }))
}

fn plan_search(
    mut options: Options,
    words: Vec<OsString>,
    args: &[OsString],
    environment: &Environment<'_>,
) -> Result<Plan, String> {
    if options.layout.mode == Mode::TypeList {
        return Ok(Plan::reply(
            types::list(fossick_search::file_type_globs()),
            String::new(),
            Status::Success,
        ));
    }
    if options.rules.text.keeps_bom {
        return Err("--encoding cannot be \"none\": fossick always goes by a file's BOM".into());
    }
    let paths = take_patterns(&mut options, words)?;
    if options.request.max_count == Some(0) && options.searches_text() {
        return Ok(Plan::reply(String::new(), String::new(), Status::NothingFound));
    }
    let kinds = environment.look_at(&paths).map_err(|error| error.to_string())?;
    options.settle(&paths, is_one_file(&kinds));
    options.request.asks_watcher = has_dirs(&kinds);
    complete_request(&mut options, &paths, environment);

    // As in rg, a missing path is reported and the others are searched. For a lone path, the engine's
    // error is better: it offers similar names.
    let (mut present, mut missing, is_lone) =
        (Vec::new(), Vec::new(), paths.len() == 1 && !options.silenced.files);
    for (path, kind) in paths.iter().cloned().zip(kinds) {
        match kind {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !is_lone => missing.push(path),
            kind => present.push((path, kind.unwrap_or(PathKind::File))),
        }
    }
    let inputs =
        if paths.is_empty() { vec![Input::Paths(Vec::new())] } else { Input::group(present) };
    let dialect = OwnDialect {
        features: environment.own_features,
        silenced: options.silenced,
        note: note_on_replacement(args, &options),
        missing,
        advice_if_none_searched: if inputs.is_empty() {
            None
        } else {
            advice_if_none_searched(&options, &paths)
        },
    };
    let search = Search {
        inputs,
        stops_at_first: options.stops_at_first(),
        output_file: if options.searches_text() { OutputFile::find() } else { None },
        dialect: Box::new(dialect),
        request: options.request,
        layout: options.layout,
    };
    Ok(Plan::search(search, options.engine))
}

/// Completes the request's patterns, and gives the paths.
fn take_patterns(options: &mut Options, words: Vec<OsString>) -> Result<Vec<PathBuf>, String> {
    let has_words = !words.is_empty();
    let mut paths = options.take_pattern(words).map_err(|_| {
        if has_words {
            "the pattern is not UTF-8"
        } else {
            "grep needs a pattern; see `fossick grep --help`"
        }
    })?;
    if !options.searches_text() {
        return Ok(paths);
    }
    let stdin_uses = options.pattern_files.iter().filter(|(_, path)| is_stdin(path)).count();
    if stdin_uses + usize::from(paths.iter().any(|path| is_stdin(path))) > 1 {
        return Err("standard input can be read only once".into());
    }
    pattern_files::add(options)?;
    if paths.is_empty() && options.falls_back_on_stdin() {
        paths.push("-".into());
    }
    Ok(paths)
}

/// Puts into the request what the engine takes in a form of its own.
fn complete_request(options: &mut Options, paths: &[PathBuf], environment: &Environment<'_>) {
    let request = &mut options.request;
    request.globs = engine_globs(&options.globs, &environment.dir, paths);
    request.globs_any_case = engine_globs(&options.globs_any_case, &environment.dir, paths);
    for change in options.types.drain(..) {
        match change {
            TypeChange::Select(name) => request.types.push(name),
            TypeChange::Negate(name) => request.types_not.push(name),
            TypeChange::Add(_) | TypeChange::Clear(_) => unreachable!("only rg has those flags"),
        }
    }
    if options.searches_documents {
        request.documents = environment.own_features.map(|features| features.documents);
    }
}

fn advice_if_none_searched(options: &Options, paths: &[PathBuf]) -> Option<&'static str> {
    let Grep { globs, globs_any_case, types, .. } = &options.request;
    if !options.searches_text() || options.silenced.files {
        None
    } else if !globs.is_empty() || !globs_any_case.is_empty() || !types.is_empty() {
        Some("no file was searched; a glob or a type never overrides ignore rules")
    } else if paths.is_empty() {
        Some("no file was searched; -u searches ignored files too, and -a binary ones")
    } else {
        None
    }
}

/// The message for a command line that does not parse. It offers no flag with a similar name, since a
/// search with that would run, and answer another question.
fn explain(error: FlagError) -> String {
    match error {
        FlagError::Unknown(given) => {
            if let Some((_, meant)) = GREP_FLAGS.iter().find(|(flag, _)| *flag == given) {
                format!("{given} is GNU grep's flag. In its place, write {meant}")
            } else if let Some(flag) = flags::RG.iter().find(|flag| flag.is_spelled(&given)) {
                let has_name = flag.names.split(' ').any(|name| name == given);
                let names = if has_name { flag.names.replace(' ', " or ") } else { given };
                format!("grep does not support rg's {names}")
            } else {
                format!("grep has no flag {given}. If it begins a pattern, put -e before that")
            }
        }
        FlagError::BadValue { flag, value, .. } if flag == "-E" => format!(
            "-E is --encoding here, and {value:?} is no encoding. For GNU grep's -E, write nothing: every pattern is extended"
        ),
        FlagError::BadValue { flag, value, why } => format!("{flag} cannot be {value:?}: {why}"),
        FlagError::Syntax(error) => error.to_string(),
        FlagError::Lacking(_) => unreachable!("only rg's own table has such flags"),
    }
}

impl Dialect for OwnDialect {
    fn explain(&self, _: &Grep, error: Error) -> Result<String, NotMine> {
        Ok(match self.features {
            Some(features) => (features.advise)(error).to_string(),
            None => error.to_string(),
        })
    }

    fn begin(&mut self, stderr: &mut dyn Write) -> bool {
        if let Some(note) = &self.note {
            warn(stderr, note);
        }
        for path in self.missing.iter().filter(|_| !self.silenced.files) {
            warn(stderr, format_args!("{:?} does not exist", shown_path(path)));
        }
        !self.missing.is_empty()
    }

    fn report(&mut self, stderr: &mut dyn Write, report: &Report) -> bool {
        if report.searched > 0 {
            self.advice_if_none_searched = None;
        }
        report_problems(stderr, report, self.silenced)
    }

    fn finish(&mut self, stderr: &mut dyn Write) -> bool {
        if let Some(advice) = self.advice_if_none_searched {
            warn(stderr, advice);
        }
        false
    }
}
