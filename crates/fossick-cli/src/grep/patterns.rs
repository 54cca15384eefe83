//! The patterns that `-f` reads.

use std::collections::HashSet;
use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use fossick::Grep;
use fossick_text::Encoding;

use super::inputs::is_stdin;

/// Far more than the engine takes as patterns, to leave room for repeats. It ends `-f /dev/zero`.
const MAX_FILE_BYTES: usize = 16 << 20;

/// The engine wants a pattern, and an empty file has none. No character is in this class.
const MATCHES_NOTHING: &str = "[a&&b]";

/// Adds the lines of `files` to the request's patterns. Each file comes with its place among those.
pub(super) fn add_from_files(
    request: &mut Grep,
    files: &[(usize, PathBuf)],
) -> Result<(), Box<dyn Error>> {
    for (place, path) in files.iter().rev() {
        let text = read(path)
            .map_err(|error| format!("the patterns in {path:?} cannot be read: {error}"))?;
        request.patterns.splice(*place..*place, text.lines().map(str::to_owned));
    }
    let mut seen = HashSet::new();
    request.patterns.retain(|pattern| seen.insert(pattern.clone()));
    if request.patterns.is_empty() {
        (request.patterns, request.literal) = (vec![MATCHES_NOTHING.into()], false);
    }
    Ok(())
}

fn read(path: &Path) -> io::Result<String> {
    let source: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("they are over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let (encoding, bom_length) = Encoding::select(&bytes, Encoding::UTF_8);
    match encoding.decode(&bytes[bom_length..]) {
        (text, false) => Ok(text.into_owned()),
        (_, true) => Err(io::Error::other(format!("they are not {}", encoding.name()))),
    }
}
