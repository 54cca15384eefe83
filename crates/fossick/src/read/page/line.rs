//! One line as a model sees it: numbered, escaped, and with long base64 data folded, which
//! means replaced by a short mark.

use std::borrow::Cow;
use std::ops::Range;

use fossick_text::escape;

use crate::budget::{PIECE_BYTES, Room};
use crate::read::ReadFile;

/// What comes before the payload of a data URI.
pub(super) const BASE64_MARK: &str = ";base64,";
/// The shortest data that is folded. Less, such as an icon, costs few tokens, and a model may need it.
const MIN_FOLDED_BYTES: usize = 1000;

/// As much of a line as fits.
pub(super) struct Fitted {
    /// The text as a model sees it, with its number and its line end.
    pub(super) shown: String,
    /// The text without number, escapes or line end.
    pub(super) plain: String,
    /// How many bytes of the line were shown.
    pub(super) length: usize,
    pub(super) is_folded: bool,
}

/// Formats as much of `line` as fits in `room`, and subtracts it from `room`. Returns `None` if not
/// even the line number fits. The `request` says whether to escape and whether to fold.
pub(super) fn fit(
    number: Option<u64>,
    line: &str,
    request: &ReadFile,
    room: &mut Room,
) -> Option<Fitted> {
    let raw = request.is_raw();
    let mut shown = String::with_capacity(line.len().min(PIECE_BYTES) + 16);
    if let Some(number) = number {
        shown += &number.to_string();
        shown.push('→');
    }
    let number_length = shown.len();
    // Most lines are too short to fold, and fit whole.
    if line.len() < MIN_FOLDED_BYTES {
        shown += &escape_unless(raw, line);
        shown.push('\n');
        if room.take(&shown) {
            return Some(Fitted {
                shown,
                plain: line.into(),
                length: line.len(),
                is_folded: false,
            });
        }
        shown.truncate(number_length);
    }
    if !room.take(&format!("{shown}\n")) {
        return None;
    }
    let mut fitted = Fitted { shown, plain: String::new(), length: 0, is_folded: false };
    fitted.push_long(line, request, room);
    fitted.shown.push('\n');
    Some(fitted)
}

impl Fitted {
    /// Adds `line` in parts, until the room runs out.
    fn push_long(&mut self, line: &str, request: &ReadFile, room: &mut Room) {
        let raw = request.is_raw();
        while request.folds()
            && let Some(payload) = find_payload(line, self.length)
        {
            let mark = format!("[… {} chars of base64]", payload.len());
            if !self.push_text(&line[self.length..payload.start], raw, room)
                || !self.push(&mark, raw, room)
            {
                return;
            }
            self.length = payload.end;
            self.is_folded = true;
        }
        self.push_text(&line[self.length..], raw, room);
    }

    /// Adds as much of `text` as fits, and says whether that was all of it.
    fn push_text(&mut self, mut text: &str, raw: bool, room: &mut Room) -> bool {
        let mut piece_bytes = PIECE_BYTES;
        while !text.is_empty() && piece_bytes > 0 {
            let (piece, rest) = text.split_at(text.ceil_char_boundary(piece_bytes));
            if self.push(piece, raw, room) {
                self.length += piece.len();
                text = rest;
            } else {
                piece_bytes /= 2;
            }
        }
        text.is_empty()
    }

    fn push(&mut self, text: &str, raw: bool, room: &mut Room) -> bool {
        let escaped = escape_unless(raw, text);
        if !room.take(&escaped) {
            return false;
        }
        self.shown += &escaped;
        self.plain += text;
        true
    }
}

fn escape_unless(raw: bool, text: &str) -> Cow<'_, str> {
    if raw { text.into() } else { escape(text) }
}

/// The first payload in `line`, from the byte `start` on, that is long enough to fold.
fn find_payload(line: &str, mut start: usize) -> Option<Range<usize>> {
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=-_%".contains(byte);
    loop {
        start += line[start..].find(BASE64_MARK)? + BASE64_MARK.len();
        let length = line.bytes().skip(start).take_while(is_base64).count();
        if length >= MIN_FOLDED_BYTES {
            return Some(start..start + length);
        }
    }
}
