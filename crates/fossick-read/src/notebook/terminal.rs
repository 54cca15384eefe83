//! Turns a kernel's terminal output into the text that a person saw.

/// Drops colour codes and other escape sequences, and keeps only the last state of a line that a
/// progress bar redrew with `\r`.
pub(super) fn as_displayed(text: &str) -> String {
    if memchr::memchr3(0x1b, b'\r', 0x08, text.as_bytes()).is_none() {
        return text.to_owned();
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
                while characters.next_if(|next| !next.is_control()).is_some() {}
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
                if shown.len() > line_start {
                    shown.pop();
                }
            }
            _ => {
                if redraw {
                    redraw = false;
                    shown.truncate(line_start);
                }
                shown.push(character);
            }
        }
    }
    shown
}
