//! Globs as models write them: `*.toml,*.ini` or `*.toml *.ini` for two, and `~/src/*.c`.

use super::help::Help;

/// Puts the home directory in place of each glob's leading `~`, unless a directory has that name.
pub(super) fn from_home(mut globs: Vec<String>, help: &Help<'_>) -> Vec<String> {
    if globs.iter().any(|glob| glob.starts_with("~/"))
        && help.missing("./~".as_ref()).is_some()
        && let Some(home) = std::env::home_dir()
    {
        for glob in globs.iter_mut().filter(|glob| glob.starts_with("~/")) {
            glob.replace_range(..1, home.to_string_lossy().trim_end_matches('/'));
        }
    }
    globs
}

/// Splits each glob at the commas outside its braces and classes, if `is_glob` holds for each part.
/// Failing that, it splits at spaces, if each part is plainly a glob. The whole is kept too, since a
/// name can have a comma or a space in it.
pub(super) fn split_globs(globs: Vec<String>, is_glob: fn(&str) -> bool) -> Vec<String> {
    let mut all = Vec::new();
    for glob in globs {
        let (mut parts, mut is_glob) = (parts_between(b',', &glob), is_glob);
        if parts.len() == 1 {
            parts = parts_between(b' ', glob.trim());
            is_glob = |part| part.contains("*.") || part.contains("**") || part.starts_with('!');
        }
        if parts.len() > 1 && parts.iter().all(|part| is_glob(part)) {
            let has_exclusion = parts.iter().any(|part| part.starts_with('!'));
            all.extend(parts.into_iter().filter(|part| !part.is_empty()).map(str::to_owned));
            // Kept whole, a glob with a `!` in it could undo what its parts mean.
            if has_exclusion {
                continue;
            }
        }
        all.push(glob);
    }
    all
}

fn parts_between(separator: u8, glob: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut in_class = false;
    let mut bytes = glob.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b']' => in_class = false,
            _ if in_class => {}
            b'\\' => {
                bytes.next(); // The escaped byte.
            }
            b'[' => in_class = true,
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ if byte == separator && depth == 0 && at >= start => {
                parts.push(&glob[start..at]);
                start = glob.len() - glob[at + 1..].trim_start_matches(' ').len();
            }
            _ => {}
        }
    }
    parts.push(&glob[start..]);
    parts
}
