//! Where the files after a glob's page are.

use std::collections::HashMap;
use std::path::{Path, PathBuf, is_separator};

use serde::Serialize;

use crate::form;

/// How many directories a summary of a glob's remaining files aims for at most: few enough to read
/// at a glance.
const GROUPS: usize = 12;

/// How many of the files after a glob's page are in one directory, or below it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileCount {
    /// The directory's path: relative to the root, which is the empty path, or absolute in one of
    /// the engine's further roots.
    #[serde(with = "form::path")]
    pub directory: PathBuf,
    /// How many files there are, without those that another `FileCount` has for a directory inside
    /// this one.
    pub files: usize,
}

/// Merges counts of files into counts for their directories' ancestors, at the greatest depth that
/// gives few groups but more than one. The largest group is first.
pub(crate) fn grouped(counts: &[FileCount]) -> Vec<FileCount> {
    let mut groups = HashMap::new();
    for depth in 1.. {
        let (mut deeper, mut has_more_depth) = (HashMap::new(), false);
        for count in counts {
            let whole = count.directory.as_os_str().as_encoded_bytes();
            let start = first_components(whole, depth);
            has_more_depth |= start.len() < whole.len();
            deeper.entry(start).or_insert((&count.directory, 0)).1 += count.files;
        }
        if deeper.len() > GROUPS && groups.len() > 1 {
            break;
        }
        groups = deeper;
        if !has_more_depth || groups.len() > GROUPS {
            break;
        }
    }
    let mut grouped = Vec::new();
    for (start, (inside, files)) in groups {
        let is_start = |path: &&Path| path.as_os_str().len() <= start.len();
        let directory = inside.ancestors().find(is_start).unwrap_or(inside).to_owned();
        grouped.push(FileCount { directory, files });
    }
    grouped.sort_by(|a, b| b.files.cmp(&a.files).then_with(|| a.directory.cmp(&b.directory)));
    grouped
}

/// The first `count` components of `path`. This works on bytes, because `Path::components` takes
/// longer than the walk that found the path.
fn first_components(path: &[u8], count: usize) -> &[u8] {
    let mut separators = (1..path.len()).filter(|&at| is_separator(char::from(path[at])));
    &path[..separators.nth(count - 1).unwrap_or(path.len())]
}
