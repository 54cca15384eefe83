//! The scripts of a Vue, Svelte or Astro component.

use std::ops::Range;

use memchr::memmem;

use crate::Language;
use crate::lines::count_lines;

/// The language of the scripts, and a text that holds only them, each on its own lines.
pub(crate) fn scripts(text: &[u8]) -> (Language, Vec<u8>) {
    let (mut language, mut kept) = (Language::TypeScript, Vec::new());
    let mut end = 0;
    let mut next = front_matter(text).or_else(|| script(text, 0));
    while let Some(code) = next {
        let markup = &text[end..code.start];
        if [&b"sx\">"[..], b"sx\" setup>"].iter().any(|tag_end| markup.ends_with(tag_end)) {
            language = Language::Tsx;
        }
        kept.resize(kept.len() + count_lines(markup), b'\n');
        kept.extend_from_slice(&text[code.clone()]);
        end = code.end;
        next = script(text, end);
    }
    (language, kept)
}

/// Astro's code between two lines of `---`.
fn front_matter(text: &[u8]) -> Option<Range<usize>> {
    let rest = text.trim_ascii_start().strip_prefix(b"---")?;
    let start = text.len() - rest.len();
    Some(start..start + memmem::find(rest, b"\n---").unwrap_or(rest.len()))
}

/// The content of the next `<script>` that starts a line.
fn script(text: &[u8], mut at: usize) -> Option<Range<usize>> {
    loop {
        let tag = at + memmem::find(&text[at..], b"<script")?;
        at = tag + 1;
        if text[..tag].iter().rfind(|it| !b" \t".contains(it)).is_some_and(|&it| it != b'\n') {
            continue;
        }
        // An attribute can hold `>`, as `generic="T extends A<B>"` does.
        loop {
            at += memchr::memchr2(b'"', b'>', &text[at..])? + 1;
            if text[at - 1] == b'>' {
                break;
            }
            at += memchr::memchr(b'"', &text[at..])? + 1;
        }
        if text[at - 2] != b'/' {
            let length = memmem::find(&text[at..], b"</script").unwrap_or(text.len() - at);
            return Some(at..at + length);
        }
    }
}
