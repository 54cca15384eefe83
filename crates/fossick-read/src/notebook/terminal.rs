//! Turns a kernel's terminal output into the text that a person saw.

/// Drops colour codes and other escape sequences, and keeps only the last state of a line that a
/// progress bar redrew with `\r`.
pub(super) fn as_displayed(text: &str) -> String {
    split(text).0
}

/// The text [`as_displayed`], and lines of the text that this loses: all that was overwritten or
/// rubbed out, the addresses of links, and window titles.
pub(super) fn split(text: &str) -> (String, String) {
    let mut lost = String::new();
    if memchr::memchr3(0x1b, b'\r', 0x08, text.as_bytes()).is_none() {
        return (text.to_owned(), lost);
    }
    let mut shown = String::with_capacity(text.len());
    let mut line_start = 0;
    // After a `\r`, the next character starts the line again.
    let mut redraw = false;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\x1b' if characters.next_if_eq(&'[').is_some() => {
                while characters.next_if(|next| (' '..='?').contains(next)).is_some() {}
                characters.next_if(|next| ('@'..='~').contains(next));
            }
            // A hyperlink or a window title, which ends with a bell or with `ESC \`.
            '\x1b' if characters.next_if_eq(&']').is_some() => {
                lost.extend(std::iter::from_fn(|| characters.next_if(|next| !next.is_control())));
                lost.push('\n');
                characters.next_if_eq(&'\x07');
            }
            '\x1b' if characters.next_if_eq(&'\\').is_some() => {}
            '\r' => redraw = true,
            '\n' => {
                shown.push('\n');
                line_start = shown.len();
                redraw = false;
            }
            // A backspace.
            '\x08' => {
                let count = 1 + std::iter::from_fn(|| characters.next_if_eq(&'\x08')).count();
                let rubbed_out = shown[line_start..].char_indices().rev().take(count);
                let start = rubbed_out.last().map_or(0, |(start, _)| start);
                lost.extend(shown.drain(line_start + start..).chain(['\n']));
            }
            _ => {
                if redraw {
                    redraw = false;
                    lost.extend(shown.drain(line_start..).chain(['\n']));
                }
                shown.push(character);
            }
        }
    }
    (shown, lost)
}
