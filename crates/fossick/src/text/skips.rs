//! What grep and glob say about the paths that they passed over.

use std::path::{Path, PathBuf};

use fossick_search::{AGENT_IGNORE_FILES, Report, SkipReason, Skipped};

use super::absent::lfs_pointers;
use super::binaries::{COMPRESSED_ADVICE, is_compressed, is_named_as_text};
use super::{counted, list, short_path, with_slash};

/// How many skipped paths a note names: enough to see a pattern.
const NAMED: usize = 3;
/// How many skipped secret files or worktrees a note names. These get more than others, since a
/// model needs the exact path to search one.
const NAMED_EXACTLY: usize = 5;

const TOO_LARGE: &str =
    "A line, a document's text, or with multiline a whole file, is searched up to 64 MiB.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Search {
    Grep,
    Glob,
}

/// The notes that tell the model what a search skipped. Routine skips, such as ignored files, are
/// mentioned only if the answer `is_empty`. `globs` are those that the model gave.
pub(crate) fn skipped(
    report: &Report,
    search: Search,
    globs: &[String],
    is_empty: bool,
) -> Vec<String> {
    let skipped = &report.skipped;
    // If no file was searched, whatever was skipped is the cause.
    let is_cause = search == Search::Grep && report.searched == 0;
    let mut notes = Vec::new();
    for (reason, count) in skipped.iter() {
        notes.extend(match reason {
            SkipReason::Ignored if is_empty => Some(ignored(skipped, search)),
            SkipReason::Binary if !is_cause => binary(skipped, is_empty),
            SkipReason::Symlink if search == Search::Glob => links(skipped, is_empty),
            SkipReason::Symlink if !is_cause => None,
            SkipReason::Secret if !is_empty => Some(secrets_beside_matches(skipped, globs)),
            SkipReason::AgentIgnored => Some(agent_ignored(count, is_empty)),
            SkipReason::IgnoreFile => Some(unusable_files(skipped)),
            SkipReason::Ignored
            | SkipReason::Hidden
            | SkipReason::Excluded
            | SkipReason::Denied
            | SkipReason::Document
                if !is_empty =>
            {
                None
            }
            _ => Some(with_examples(skipped, reason)),
        });
    }
    if is_empty {
        notes.extend(lfs_pointers(skipped.lfs_pointers()));
    }
    notes
}

/// The notes on the files that a search for definitions skipped. Those that were skipped on purpose
/// are mentioned only if a name `is_missing`.
pub(crate) fn skipped_source(skipped: &Skipped, is_missing: bool) -> Vec<String> {
    let mut notes = Vec::new();
    for (reason, count) in skipped.iter() {
        notes.extend(match reason {
            SkipReason::Unreadable | SkipReason::Vanished => Some(with_examples(skipped, reason)),
            SkipReason::TooLarge | SkipReason::TooDeep => Some(with_examples(skipped, reason)),
            _ if !is_missing => None,
            SkipReason::AgentIgnored => Some(agent_ignored(count, true)),
            SkipReason::Secret => Some(secrets_beside_matches(skipped, &[])),
            SkipReason::Denied => Some(with_examples(skipped, reason)),
            // The advice that follows in these notes is for grep.
            SkipReason::Binary => binary(skipped, false).map(without_advice),
            SkipReason::Excluded | SkipReason::Worktree => {
                Some(without_advice(with_examples(skipped, reason)))
            }
            _ => None,
        });
    }
    notes
}

fn without_advice(mut note: String) -> String {
    note.truncate(note.rfind(" Name one in path").unwrap_or(note.len()));
    note
}

/// The note on skipped secret files, for an answer that has matches. It gives only their count,
/// unless one of the model's `globs` asked for such a file by name.
fn secrets_beside_matches(skipped: &Skipped, globs: &[String]) -> String {
    let is_asked_for = |path: &&Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        globs.iter().any(|glob| !glob.starts_with('!') && glob.contains(&*name))
    };
    let mut asked_for = skipped.examples(SkipReason::Secret).filter(is_asked_for).peekable();
    let count = skipped.count(SkipReason::Secret);
    if asked_for.peek().is_none() {
        return format!("Skipped {}.", counted(count, "secret file"));
    }
    note(SkipReason::Secret, count, asked_for)
}

/// The note on the paths that `.cursorignore` or its like hides. The user wants them kept from
/// models, so the note names none, and does not invite a look.
pub(crate) fn agent_ignored(count: u64, is_empty: bool) -> String {
    let paths = counted(count, "path");
    if !is_empty {
        return format!("Skipped {paths} that the user hides from models.");
    }
    format!(
        "Skipped {paths} that the user hides from models, in .cursorignore or its like. \
         If the user asks for one, give its path."
    )
}

pub(crate) fn unusable_files(skipped: &Skipped) -> String {
    let is_for_agents = |path: &Path| AGENT_IGNORE_FILES.iter().any(|name| path.ends_with(name));
    match skipped.examples(SkipReason::IgnoreFile).find(|path| is_for_agents(path)) {
        Some(path) => format!(
            "{} cannot be read, or is too large, so all in its directory counts as hidden from \
             models. Ask the user to mend it.",
            short_path(path),
        ),
        None => with_examples(skipped, SkipReason::IgnoreFile),
    }
}

/// The note on `count` symbolic links that were not followed, if there are any. `links` are the
/// first few.
pub(crate) fn unfollowed_links(links: &[PathBuf], count: u64) -> Option<String> {
    if count == 0 {
        return None;
    }
    Some(note(SkipReason::Symlink, count, links.iter().map(PathBuf::as_path)))
}

/// The note on the unreadable directories, if any, that a directory listing leaves out of its
/// counts of files.
pub(crate) fn unlisted(skipped: &Skipped) -> Option<String> {
    let directories = skipped.unlisted_directories();
    if directories.count() == 0 {
        return None;
    }
    let names = directories.iter().take(NAMED).map(|(path, _)| short_path(&with_slash(path)));
    let names = list(names, directories.count() as usize);
    Some(format!(
        "The counts leave out what cannot be read: {names}. read_file on one gives the cause."
    ))
}

fn ignored(skipped: &Skipped, search: Search) -> String {
    let directories = skipped.ignored_directories();
    let mut parts = Vec::new();
    if directories.count() > 0 {
        let names = directories.iter().map(|(path, _)| short_path(&with_slash(path)));
        parts.push(format!("ignored {}", list(names, directories.count() as usize)));
    }
    let files = skipped.count(SkipReason::Ignored) - directories.count();
    if files > 0 {
        parts.push(counted(files, "ignored file"));
    }
    let advice = match search {
        Search::Grep => "Use no_ignore=true to search them.",
        Search::Glob => "Use ignored=\"last\" to list them.",
    };
    format!("Skipped {}. {advice}", parts.join("; "))
}

/// The note on skipped binary files, if any matter. One that is named as text, and has a stray NUL,
/// matters even beside other matches. A picture never does.
fn binary(skipped: &Skipped, is_empty: bool) -> Option<String> {
    let sample = skipped.other_binaries();
    let (sources, mut others): (Vec<&Path>, _) =
        sample.iter().map(|(path, _)| path).partition(|path| is_named_as_text(path));
    let count = if is_empty { sample.count() } else { sources.len() as u64 };
    if !is_empty {
        others.clear();
    }
    if count == 0 {
        return None;
    }
    Some(note(SkipReason::Binary, count, sources.into_iter().chain(others)))
}

fn links(skipped: &Skipped, is_empty: bool) -> Option<String> {
    let matching =
        skipped.selected_links().iter().filter(|(_, is_ignored)| is_empty || !is_ignored);
    let names: Vec<_> = matching.map(|(path, _)| short_path(path)).take(NAMED).collect();
    if !names.is_empty() {
        let total = skipped.selected_links().count() as usize;
        return Some(format!("Symbolic links that match: {}.", list(names, total)));
    }
    if !is_empty {
        return None;
    }
    let count = skipped.count(SkipReason::Symlink);
    Some(format!(
        "Did not follow {}: {}. A glob follows one that it names before any wildcard.",
        counted(count, "symbolic link"),
        list(skipped.examples(SkipReason::Symlink).take(NAMED).map(short_path), count as usize),
    ))
}

fn with_examples(skipped: &Skipped, reason: SkipReason) -> String {
    note(reason, skipped.count(reason), skipped.examples(reason))
}

fn note<'a>(reason: SkipReason, count: u64, paths: impl Iterator<Item = &'a Path>) -> String {
    let paths: Vec<_> = paths.collect();
    let is_all_compressed = paths.iter().all(|path| is_compressed(path));
    let (noun, advice) = match reason {
        SkipReason::Binary if is_all_compressed && paths.len() as u64 == count => {
            ("compressed file", COMPRESSED_ADVICE)
        }
        SkipReason::Binary => {
            ("binary file", "Name one in path to search its bytes; for UTF-16, set encoding.")
        }
        SkipReason::Symlink => ("symbolic link", "Name one in path to follow it."),
        SkipReason::Hidden => ("hidden path", "Use hidden=true to list them."),
        SkipReason::Excluded => ("excluded path", "Name one in path to search it."),
        SkipReason::Denied => ("denied path", "The host's policy forbids them."),
        SkipReason::Special => ("special file", "FIFOs, sockets and devices are not read."),
        SkipReason::Vanished => ("deleted path", "The tree changed during the search."),
        SkipReason::TooLarge => ("too large path", TOO_LARGE),
        SkipReason::TooDeep => ("too deep path", "Start further down, with path."),
        SkipReason::IgnoreFile => ("unusable ignore file", "What they say was not applied."),
        SkipReason::Secret => ("secret file", "Name one in path to search it."),
        SkipReason::Worktree => ("git worktree", "Name one in path to search that copy."),
        SkipReason::Document => {
            ("PDF or office file", "Name one in path, or use documents=true, to search them.")
        }
        _ => ("unreadable path", "read_file on one gives the cause."),
    };
    let paths = paths.into_iter();
    let names: Vec<_> = match reason {
        SkipReason::Secret => paths.take(NAMED_EXACTLY).map(short_path).collect(),
        SkipReason::Worktree => {
            paths.take(NAMED_EXACTLY).map(|it| short_path(&with_slash(it))).collect()
        }
        _ => paths.take(NAMED).map(short_path).collect(),
    };
    let what = counted(count, noun);
    if names.is_empty() {
        return format!("Skipped {what}. {advice}");
    }
    format!("Skipped {what}: {}. {advice}", list(names, count as usize))
}
