//! Models write `*.toml,*.ini` for two globs.

/// Splits each glob at the commas outside its braces and classes, if `is_glob` holds for each part.
/// The whole is kept too, since a name can have a comma in it.
pub(super) fn split_globs(globs: Vec<String>, is_glob: fn(&str) -> bool) -> Vec<String> {
    let mut all = Vec::new();
    for glob in globs {
        let parts = parts(&glob);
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

fn parts(glob: &str) -> Vec<&str> {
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
            b',' if depth == 0 => {
                parts.push(&glob[start..at]);
                start = glob.len() - glob[at + 1..].trim_start_matches(' ').len();
            }
            _ => {}
        }
    }
    parts.push(&glob[start..]);
    parts
}
