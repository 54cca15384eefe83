//! Cutting text for a stream.

/// Small enough for one write to a pipe to be atomic.
const MAX_CHUNK_BYTES: usize = 4096;

/// Cuts `text` into pieces of at most 4 KiB that end on character boundaries and add up to it.
pub(super) fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (chunk, rest) = text.split_at(text.floor_char_boundary(MAX_CHUNK_BYTES));
        text = rest;
        if chunk.is_empty() { None } else { Some(chunk) }
    })
}
