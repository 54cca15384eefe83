//! Keyword arguments, laid over the library's own defaults.

use std::path::PathBuf;
use std::time::Duration;

use fossick::{
    Budget, CallOptions, Case, Config, Glob, Grep, GrepOutput, Ignored, PdfFormat, ReadFile, Sort,
};
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::error::invalid;
use crate::job::CancelToken;

pub(crate) type Keywords<'py> = Bound<'py, PyDict>;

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

pub(crate) fn config(root: PathBuf, keywords: &Keywords<'_>) -> PyResult<Config> {
    apply(Config::new(root), keywords, |config, name, value| {
        match name {
            "allow" => config.allow = list(value)?,
            "deny" => config.deny = list(value)?,
            "exclude" => config.exclude = list(value)?,
            "confined" => config.confined = value.extract()?,
            "timeout" => config.timeout = seconds(value)?,
            "threads" => config.threads = value.extract()?,
            "cache_limit" => config.cache_bytes = value.extract()?,
            "watch" => config.watch = value.extract()?,
            _ => return Err(unknown()),
        }
        Ok(())
    })
}

pub(crate) fn grep(pattern: &Bound<'_, PyAny>, keywords: &Keywords<'_>) -> PyResult<Grep> {
    apply(Grep { patterns: list(pattern)?, ..Grep::new("") }, keywords, |grep, name, value| {
        match name {
            "paths" => grep.paths = list(value)?,
            "globs" => grep.globs = list(value)?,
            "types" => grep.types = list(value)?,
            "types_not" => grep.types_not = list(value)?,
            "output" => grep.output = choice(value, OUTPUTS)?,
            "case" => grep.case = choice(value, CASES)?,
            "literal" => grep.literal = value.extract()?,
            "word" => grep.word = value.extract()?,
            "invert" => grep.invert = value.extract()?,
            "multiline" => grep.multiline = value.extract()?,
            "dot_all" => grep.dot_all = value.extract()?,
            "only_matching" => grep.only_matching = value.extract()?,
            "before" => grep.before = value.extract()?,
            "after" => grep.after = value.extract()?,
            "max_line_chars" => grep.max_line_chars = value.extract()?,
            "match_ranges" => grep.match_ranges = value.extract()?,
            "encoding" => grep.encoding = value.extract()?,
            "no_ignore" => grep.no_ignore = value.extract()?,
            "skip_secrets" => grep.skip_secrets = value.extract()?,
            "skip_worktrees" => grep.skip_worktrees = value.extract()?,
            "documents" => grep.documents = choice(value, DOCUMENTS)?,
            "sort" => grep.sort = choice(value, SORTS)?,
            "offset" => grep.offset = value.extract()?,
            "limit" => grep.limit = value.extract()?,
            _ => return stop(&mut grep.timeout, &mut grep.cancel, name, value),
        }
        Ok(())
    })
}

pub(crate) fn glob(pattern: &Bound<'_, PyAny>, keywords: &Keywords<'_>) -> PyResult<Glob> {
    apply(Glob { patterns: list(pattern)?, ..Glob::new("") }, keywords, |glob, name, value| {
        match name {
            "path" => glob.path = value.extract()?,
            "sort" => glob.sort = choice(value, SORTS)?,
            "ignored" => glob.ignored = choice(value, IGNORED)?,
            "hidden" => glob.hidden = value.extract()?,
            "skip_worktrees" => glob.skip_worktrees = value.extract()?,
            "offset" => glob.offset = value.extract()?,
            "limit" => glob.limit = value.extract()?,
            _ => return stop(&mut glob.timeout, &mut glob.cancel, name, value),
        }
        Ok(())
    })
}

pub(crate) fn budget(keywords: &Keywords<'_>) -> PyResult<Budget> {
    apply(Budget::default(), keywords, |budget, name, value| {
        match name {
            "tokens" => budget.tokens = value.extract()?,
            "chars" => budget.chars = value.extract()?,
            "bytes" => budget.bytes = value.extract()?,
            "images" => budget.images = value.extract()?,
            "vision" => budget.vision = value.extract()?,
            _ => return Err(unknown()),
        }
        Ok(())
    })
}

/// The request, and whether its result is to list its plain lines.
pub(crate) fn read_file(path: PathBuf, keywords: &Keywords<'_>) -> PyResult<(ReadFile, bool)> {
    apply((ReadFile::new(path), false), keywords, |(read, lines), name, value| {
        match name {
            "offset" => read.offset = value.extract()?,
            "limit" => read.limit = value.extract()?,
            "column" => read.column = value.extract()?,
            "pages" => read.pages = value.extract()?,
            "format" => (read.format, read.raw) = choice(value, FORMATS)?,
            "region" => read.region = value.extract::<Option<[u32; 4]>>()?.map(Into::into),
            "budget" => read.budget = budget(value.cast()?)?,
            "lines" => *lines = value.extract()?,
            "encoding" => read.encoding = value.extract()?,
            _ => return stop(&mut read.timeout, &mut read.cancel, name, value),
        }
        Ok(())
    })
}

pub(crate) fn call(keywords: &Keywords<'_>) -> PyResult<CallOptions> {
    apply(CallOptions::default(), keywords, |call, name, value| {
        stop(&mut call.timeout, &mut call.cancel, name, value)
    })
}

pub(crate) fn choice<T: Copy>(value: &Bound<'_, PyAny>, choices: &[(&str, T)]) -> PyResult<T> {
    let given: String = value.extract()?;
    choices.iter().find(|(name, _)| *name == given).map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| name).collect();
        invalid(value.py(), format!("{given:?} is not one of {names:?}"))
    })
}

/// Sets each option in turn, and puts its name in any error.
fn apply<T>(
    mut request: T,
    keywords: &Keywords<'_>,
    set: impl Fn(&mut T, &str, &Bound<'_, PyAny>) -> PyResult<()>,
) -> PyResult<T> {
    let py = keywords.py();
    for (name, value) in keywords {
        let name: String = name.extract()?;
        set(&mut request, &name, &value).map_err(|error| {
            let message = format!("{name}: {}", error.value(py));
            match error.is_instance_of::<PyTypeError>(py) {
                true => PyTypeError::new_err(message),
                false => invalid(py, message),
            }
        })?;
    }
    Ok(request)
}

/// The two options that every call has.
fn stop(
    timeout: &mut Option<Duration>,
    cancel: &mut Option<fossick::CancelToken>,
    name: &str,
    value: &Bound<'_, PyAny>,
) -> PyResult<()> {
    match name {
        "timeout" | "cancel" if value.is_none() => {}
        "timeout" => *timeout = Some(seconds(value)?),
        "cancel" => *cancel = Some(value.cast::<CancelToken>()?.get().0.clone()),
        _ => return Err(unknown()),
    }
    Ok(())
}

fn unknown() -> PyErr {
    PyTypeError::new_err("there is no such option")
}

fn list<'py, T: FromPyObjectOwned<'py>>(value: &Bound<'py, PyAny>) -> PyResult<Vec<T>> {
    match value.is_instance_of::<PyList>() {
        true => value.extract(),
        false => Ok(vec![value.extract().map_err(Into::into)?]),
    }
}

fn seconds(value: &Bound<'_, PyAny>) -> PyResult<Duration> {
    Duration::try_from_secs_f64(value.extract()?)
        .map_err(|_| PyValueError::new_err("it must be a finite number of seconds, from 0"))
}
