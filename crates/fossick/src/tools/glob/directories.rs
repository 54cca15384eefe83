//! What glob says of directories: those that match, and those that hold the files after the page.

use std::collections::HashSet;
use std::path::Path;

use fossick_search::GlobResult;

use crate::text;

/// The most text in the note on matching directories: about half of the room for notes.
const MAX_MATCHING_BYTES: usize = 1200;
/// How many directories the note on the remaining files names: enough to choose where to look next.
const MAX_REMAINING: usize = 12;

/// Names the directories that match, but for those that the answer's other paths show.
pub(super) fn matching(found: &GlobResult) -> Option<String> {
    let directories = &found.report.directories;
    if directories.count() == 0 || found.report.passed > 0 {
        return None;
    }
    let remaining = found.remaining.iter().flatten().take(MAX_REMAINING);
    let remaining: Vec<_> = remaining.map(|it| it.directory.as_path()).collect();
    let shown = found.files.iter().map(|file| file.path.as_path()).chain(remaining.iter().copied());
    let shown: HashSet<_> = shown.flat_map(Path::ancestors).collect();
    // A cut answer is most often from `**`, which matches every directory. The top ones are enough.
    let is_cut = found.report.next_offset.is_some();
    let max_depth =
        if is_cut { directories.iter().next().map_or(0, |it| depth(it.0)) } else { usize::MAX };

    let mut others: Vec<_> = directories.iter().filter(|(path, _)| !shown.contains(path)).collect();
    let total = directories.count() as usize - (directories.iter().len() - others.len());
    others.retain(|(path, _)| depth(path) <= max_depth);
    let (mut names, mut bytes) = (Vec::new(), 0);
    for (path, is_ignored) in others {
        let mark = if is_ignored { " (ignored)" } else { "" };
        let name = format!("{}{mark}", text::short_path(&text::with_slash(path)));
        bytes += name.len() + ", ".len();
        if bytes > MAX_MATCHING_BYTES {
            break;
        }
        names.push(name);
    }
    if names.is_empty() {
        return None;
    }
    Some(format!("Directories that match: {}.", text::list(names, total)))
}

/// Says where the files after the page are.
pub(super) fn remaining(found: &GlobResult) -> Option<String> {
    let mut left = found.total - found.report.next_offset?;
    let counts = found.remaining.as_ref()?;
    if counts.iter().all(|count| count.directory.as_os_str().is_empty()) {
        return None;
    }
    let mut parts = Vec::new();
    for count in counts.iter().take(MAX_REMAINING) {
        parts.push(format!(
            "{} in {}",
            count.files,
            text::short_path(&text::with_slash(&count.directory))
        ));
        left -= count.files;
    }
    if left > 0 {
        parts.push(format!("{left} elsewhere"));
    }
    Some(format!("The rest: {}.", parts.join(", ")))
}

fn depth(path: &Path) -> usize {
    path.components().count()
}
