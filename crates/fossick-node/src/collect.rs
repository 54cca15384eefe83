//! A collected grep, handed on piece by piece, so that JavaScript's objects are made while it runs.

use fossick::{End, Engine, Error, FileMatches, Grep, Line, Report};

/// The limit of [`Engine::grep`], which a stream does not have.
const COLLECTED_BYTES: usize = 96 << 20;

/// Gives `take` what [`Engine::grep`] would return, with a large file in several items.
pub(crate) fn grep(
    engine: &Engine,
    request: &Grep,
    mut take: impl FnMut(FileMatches),
) -> Result<Report, Error> {
    let (mut stream, mut entries, mut bytes) = (engine.grep_stream(request), 0, 0);
    while let Some(file) = stream.next().transpose()? {
        bytes += size_of_val(&file) + file.path.as_os_str().len();
        bytes += file.lines().map(line_bytes).sum::<usize>();
        if entries > 0 && bytes > COLLECTED_BYTES {
            let mut report = stream.report();
            // An unfinished search has gaps, and so no next page.
            if !matches!(report.end, End::Timeout | End::Cancelled) {
                (report.end, report.next_offset) = (End::Limit, Some(request.offset + entries));
            }
            return Ok(report);
        }
        entries += file.lines().len().max(1);
        take(file);
    }
    Ok(stream.report())
}

fn line_bytes(line: Line<'_>) -> usize {
    size_of_val(&line) + line.bytes.len() + size_of_val(line.matches)
}
