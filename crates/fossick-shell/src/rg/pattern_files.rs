//! The patterns that `-f` reads.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use fossick_text::Encoding;

use super::options::Options;
use crate::environment::is_stdin;
use crate::search::Program;

/// Far more than the engine takes as patterns, to leave room for repeats. It ends `-f /dev/zero`.
const MAX_FILE_BYTES: usize = 16 << 20;

/// The engine wants a pattern, and an empty file has none. No character is in this class.
const MATCHES_NOTHING: &str = "[a&&b]";

/// Adds the lines of the `-f` files to the request's patterns, each at its place among those. Returns
/// whether there is any pattern.
pub(super) fn add(options: &mut Options) -> Result<bool, String> {
    let Options { request, pattern_files, layout, .. } = options;
    for (place, path) in pattern_files.iter().rev() {
        let text = read(path, layout.program)
            .map_err(|error| format!("the patterns in {path:?} cannot be read: {error}"))?;
        request.patterns.splice(*place..*place, text.lines().map(str::to_owned));
    }
    if request.patterns.len() > 1 {
        let mut seen = HashSet::new();
        request.patterns.retain(|pattern| seen.insert(pattern.clone()));
    }
    let has_pattern = !request.patterns.is_empty();
    if !has_pattern {
        (request.patterns, request.literal) = (vec![MATCHES_NOTHING.into()], false);
    }
    Ok(has_pattern)
}

fn read(path: &Path, program: Program) -> io::Result<String> {
    let source: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("they are over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    // To rg, a BOM is part of the first pattern.
    let start = if program == Program::Rg { &[] } else { &bytes[..] };
    let (encoding, bom_length) = Encoding::select(start, Encoding::UTF_8);
    match encoding.decode(&bytes[bom_length..]) {
        (text, false) => Ok(text.into_owned()),
        (_, true) => Err(io::Error::other(format!("they are not {}", encoding.name()))),
    }
}
