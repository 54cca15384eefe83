//! Wording an error so that a model can correct its call. The engine's own errors only state facts.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fossick_search::{CancelToken, Engine, Error, ErrorKind, GlobStream, Hint};

use crate::text;

/// How many other places of a missing name an error offers: few enough to read at a glance.
const NAMED_PLACES: usize = 3;

/// `error`, with its [hint](Error::hint) put in words at the end of its message, unless those are there already.
#[doc(hidden)]
pub fn with_advice(error: Error) -> Error {
    let advice = match error.hint() {
        Some(Hint::NearPaths(paths)) => format!("Did you mean {}?", quoted(paths).join(" or ")),
        Some(Hint::Wildcard) => "A path has no wildcards; those go in a glob".to_owned(),
        Some(Hint::WindowsPath(root)) => format!("Give one relative to {root:?}"),
        Some(Hint::SlowSearch) => "Try a narrower path or a more specific pattern".to_owned(),
        _ => return error,
    };
    let message = error.to_string();
    if message.contains(&advice) { error } else { error.reworded(format!("{message}. {advice}")) }
}

/// [`with_advice`] for the `error` that opening `path` gave. If the path is missing, this also looks
/// for the reason: git has not checked it out, or its name is somewhere else under the root.
pub(crate) fn explain_path_error(
    engine: &Engine,
    path: &Path,
    error: Error,
    token: &CancelToken,
) -> Error {
    let error = with_advice(error);
    if error.kind() != ErrorKind::NotFound || !engine.is_in_a_root(path) {
        return error;
    }
    let absent = engine.not_checked_out_at(path, token).unwrap_or_default();
    if let Some(cause) = text::why_not_on_disk(&absent) {
        return Error::new(
            error.kind(),
            format!("{} is not on disk: {cause}", text::quoted_path(path)),
        );
    }
    // A path from Windows has its name after a `\`.
    let slashed = path.to_str().map(|it| PathBuf::from(it.replace('\\', "/")));
    let files = engine.survey(Path::new(""), true, token);
    with_places(error, &same_names(slashed.as_deref().unwrap_or(path), files))
}

/// The files and directories that have the name of `missing` in any case, the most alike first.
fn same_names(missing: &Path, files: GlobStream) -> Vec<PathBuf> {
    let Some(name) = missing.file_name() else { return Vec::new() };
    let mut found = BTreeSet::new();
    for file in files.flatten() {
        for path in file.path.ancestors() {
            if path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)) {
                found.insert(path.to_owned());
            }
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_by_cached_key(|path| {
        let same_end = path.iter().rev().zip(missing.iter().rev()).take_while(|(a, b)| a == b);
        let shared = path.iter().filter(|part| missing.iter().any(|it| it == *part));
        (Reverse(same_end.count()), Reverse(shared.count()), path.iter().count())
    });
    found
}

fn with_places(error: Error, places: &[PathBuf]) -> Error {
    let mut message = error.to_string();
    let mut places = quoted(places);
    // The error may have offered some of them as near names.
    places.retain(|place| !message.contains(place));
    if !places.is_empty() {
        if !message.ends_with('?') {
            message.push('.');
        }
        let named = text::list(places.iter().take(NAMED_PLACES).cloned(), places.len());
        message += &format!(" That name is at {named}");
    }
    error.reworded(message)
}

fn quoted(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| text::quoted_path(path)).collect()
}
