//! From rg's `-g` to the engine's globs.

use std::path::{Path, PathBuf};

use fossick_text::with_slashes;

/// The engine takes a glob as relative to each searched path. rg takes it as relative to the
/// current directory, `root`, where a leading `/` anchors it. A file may match in either way.
pub(super) fn engine_globs(globs: &[String], root: &Path, paths: &[PathBuf]) -> Vec<String> {
    let mut translated = Vec::new();
    for glob in globs.iter().filter(|glob| !glob.is_empty()) {
        let glob = with_slashes(glob);
        let (sign, body) = match glob.strip_prefix('!') {
            Some(body) => ("!", body),
            None => ("", &*glob),
        };
        let mut starts = paths.iter().map(PathBuf::as_path).chain([root]);
        if body.starts_with('/') && starts.any(|start| Path::new(body).starts_with(start)) {
            translated.push(glob.to_string());
            continue;
        }
        let relative = if body.starts_with('/') { format!(".{body}") } else { body.to_owned() };
        translated.push(format!("{sign}{relative}"));
        if body.trim_end_matches('/').contains('/') && !paths.is_empty() {
            translated.push(format!("{sign}{}", root.join(relative).display()));
        }
    }
    translated
}
