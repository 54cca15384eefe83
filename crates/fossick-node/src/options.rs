//! Options objects, laid over the library's own defaults.

use std::time::Duration;

use fossick::{
    CallOptions, Case, Config, Error, Glob, Grep, GrepOutput, Ignored, PdfFormat, ReadFile, Sort,
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error::invalid;

const SORTS: &[(&str, Sort)] = &[("path", Sort::Path), ("modified", Sort::Modified)];
const OUTPUTS: &[(&str, GrepOutput)] =
    &[("lines", GrepOutput::Lines), ("count", GrepOutput::Count), ("files", GrepOutput::Files)];
const CASES: &[(&str, Case)] =
    &[("sensitive", Case::Sensitive), ("insensitive", Case::Insensitive), ("smart", Case::Smart)];
const DOCUMENTS: &[(&str, Option<fossick::Documents>)] = &[
    ("none", None),
    ("selected", Some(fossick::SELECTED_DOCUMENTS)),
    ("all", Some(fossick::ALL_DOCUMENTS)),
];
const IGNORED: &[(&str, Ignored)] =
    &[("last", Ignored::Last), ("mixed", Ignored::Mixed), ("skip", Ignored::Skip)];
/// Each with whether the read is raw.
const FORMATS: &[(&str, (PdfFormat, bool))] = &[
    ("image", (PdfFormat::Image, false)),
    ("text", (PdfFormat::Text, false)),
    ("raw", (PdfFormat::Auto, true)),
];

pub(crate) fn config(root: String, json: &str) -> Result<Config, Error> {
    apply(Config::new(root), json, |config, name, value| {
        match name {
            "allow" => config.allow = list(value)?,
            "deny" => config.deny = list(value)?,
            "exclude" => config.exclude = list(value)?,
            "confined" => config.confined = typed(value)?,
            "timeoutMs" => config.timeout = milliseconds(value)?,
            "threads" => config.threads = typed(value)?,
            "cacheLimit" => config.cache_bytes = typed(value)?,
            "watch" => config.watch = typed(value)?,
            _ => return Err(unknown()),
        }
        Ok(())
    })
}

pub(crate) fn grep(patterns: Vec<String>, json: &str) -> Result<Grep, Error> {
    apply(Grep { patterns, ..Grep::new("") }, json, |grep, name, value| {
        match name {
            "paths" => grep.paths = list(value)?,
            "globs" => grep.globs = list(value)?,
            "types" => grep.types = list(value)?,
            "typesNot" => grep.types_not = list(value)?,
            "output" => grep.output = choice(value, OUTPUTS)?,
            "case" => grep.case = choice(value, CASES)?,
            "literal" => grep.literal = typed(value)?,
            "word" => grep.word = typed(value)?,
            "invert" => grep.invert = typed(value)?,
            "multiline" => grep.multiline = typed(value)?,
            "dotAll" => grep.dot_all = typed(value)?,
            "onlyMatching" => grep.only_matching = typed(value)?,
            "before" => grep.before = typed(value)?,
            "after" => grep.after = typed(value)?,
            "maxLineChars" => grep.max_line_chars = typed(value)?,
            "matchRanges" => grep.match_ranges = typed(value)?,
            "encoding" => grep.encoding = typed(value)?,
            "noIgnore" => grep.no_ignore = typed(value)?,
            "skipSecrets" => grep.skip_secrets = typed(value)?,
            "skipWorktrees" => grep.skip_worktrees = typed(value)?,
            "documents" => grep.documents = choice(value, DOCUMENTS)?,
            "sort" => grep.sort = choice(value, SORTS)?,
            "offset" => grep.offset = typed(value)?,
            "limit" => grep.limit = typed(value)?,
            _ => grep.timeout = timeout(name, value)?,
        }
        Ok(())
    })
}

pub(crate) fn glob(patterns: Vec<String>, json: &str) -> Result<Glob, Error> {
    apply(Glob { patterns, ..Glob::new("") }, json, |glob, name, value| {
        match name {
            "path" => glob.path = typed(value)?,
            "sort" => glob.sort = choice(value, SORTS)?,
            "ignored" => glob.ignored = choice(value, IGNORED)?,
            "hidden" => glob.hidden = typed(value)?,
            "skipWorktrees" => glob.skip_worktrees = typed(value)?,
            "offset" => glob.offset = typed(value)?,
            "limit" => glob.limit = typed(value)?,
            _ => glob.timeout = timeout(name, value)?,
        }
        Ok(())
    })
}

/// The request, and whether its result is to list its plain lines.
pub(crate) fn read_file(path: String, json: &str) -> Result<(ReadFile, bool), Error> {
    apply((ReadFile::new(path), false), json, |(read, lines), name, value| {
        match name {
            "offset" => read.offset = typed(value)?,
            "limit" => read.limit = typed(value)?,
            "column" => read.column = typed(value)?,
            "pages" => read.pages = typed(value)?,
            "format" => (read.format, read.raw) = choice(value, FORMATS)?,
            "region" => read.region = typed::<Option<[u32; 4]>>(value)?.map(Into::into),
            "budget" => read.budget = typed(value)?,
            "lines" => *lines = typed(value)?,
            "encoding" => read.encoding = typed(value)?,
            _ => read.timeout = timeout(name, value)?,
        }
        Ok(())
    })
}

pub(crate) fn call(json: &str) -> Result<CallOptions, Error> {
    apply(CallOptions::default(), json, |call, name, value| {
        call.timeout = timeout(name, value)?;
        Ok(())
    })
}

/// Sets each option in turn, and puts its name in any error.
pub(crate) fn apply<T>(
    mut request: T,
    json: &str,
    mut set: impl FnMut(&mut T, &str, Value) -> Result<(), Error>,
) -> Result<T, Error> {
    for (name, value) in parse::<Map<_, _>>("options", json)? {
        set(&mut request, &name, value).map_err(|error| invalid(format!("{name}: {error}")))?;
    }
    Ok(request)
}

pub(crate) fn parse<T: DeserializeOwned>(what: &str, json: &str) -> Result<T, Error> {
    // By way of a `Value`, so that errors give no position in a text that the caller never saw.
    let parsed = serde_json::from_str(json).and_then(serde_json::from_value);
    parsed.map_err(|error| invalid(format!("{what}: {error}")))
}

pub(crate) fn typed<T: DeserializeOwned>(value: Value) -> Result<T, Error> {
    serde_json::from_value(value).map_err(|error| invalid(error.to_string()))
}

pub(crate) fn choice<T: Copy>(value: Value, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|(name, _)| value == *name).map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| name).collect();
        invalid(format!("{value} is not one of {names:?}"))
    })
}

pub(crate) fn unknown() -> Error {
    invalid("there is no such option")
}

/// The one option that every call has.
fn timeout(name: &str, value: Value) -> Result<Option<Duration>, Error> {
    if name == "timeoutMs" { milliseconds(value).map(Some) } else { Err(unknown()) }
}

fn list<T: DeserializeOwned>(value: Value) -> Result<Vec<T>, Error> {
    if value.is_array() { typed(value) } else { Ok(vec![typed(value)?]) }
}

fn milliseconds(value: Value) -> Result<Duration, Error> {
    Duration::try_from_secs_f64(typed::<f64>(value)? / 1000.0)
        .map_err(|_| invalid("it must be a finite number of milliseconds, from 0"))
}
