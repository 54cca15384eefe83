//! What is left of a budget, as an answer is filled.

use super::Budget;
use super::tokens::{PARTS_PER_TOKEN, estimate_parts};

/// The smallest budget of tokens. Less would not hold a line and the note on how to go on.
const MIN_TOKENS: usize = 200;
const MIN_CHARS: usize = 500;
const MIN_TEXT_BYTES: usize = 1000;
const MIN_BYTES: usize = 4096;
/// The room that is kept free for notes, unless that is over a third of the budget.
const NOTES_CHARS: usize = 2000;
const NOTES_TOKENS: usize = 800;
/// What a result takes as JSON besides its text and images: field names, the summary, an envelope.
const ENVELOPE_BYTES: usize = 1024;
/// What an image takes as JSON besides its base64.
const IMAGE_ENVELOPE_BYTES: usize = 64;
/// A long text is measured in pieces of this size, to find where it must be cut.
pub(crate) const PIECE_BYTES: usize = 1024;

/// The remaining budget. Each `take` method subtracts what it is given, if that fits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    /// The tokens that are left, in units of 1 / [`PARTS_PER_TOKEN`].
    token_parts: usize,
    /// The characters that are left, in UTF-16 code units.
    chars: usize,
    /// The bytes that are left for text, as it is written in JSON.
    text_bytes: usize,
    /// The bytes that are left for text as UTF-8. Only the page of a search has a limit of this
    /// kind.
    page_bytes: usize,
    /// The bytes that are left for text and images together, as they are written in JSON.
    json_bytes: usize,
    images: usize,
}

impl Room {
    /// Room for a whole answer.
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            token_parts: budget.tokens.max(MIN_TOKENS).saturating_mul(PARTS_PER_TOKEN),
            chars: budget.chars.max(MIN_CHARS),
            text_bytes: budget.max_text_bytes().max(MIN_TEXT_BYTES),
            page_bytes: usize::MAX,
            json_bytes: budget.bytes.max(MIN_BYTES) - ENVELOPE_BYTES,
            images: if budget.vision { budget.images } else { 0 },
        }
    }

    pub(crate) fn with_page_bytes(self, page_bytes: usize) -> Self {
        Self { page_bytes, ..self }
    }

    /// Sets room aside for the notes that follow the entries, and returns it.
    pub(crate) fn split_off_notes(&mut self) -> Self {
        self.split_off(
            (NOTES_TOKENS * PARTS_PER_TOKEN).min(self.token_parts / 3),
            NOTES_CHARS.min(self.chars / 3),
            NOTES_CHARS.min(self.text_bytes / 3),
            (2 * NOTES_CHARS).min(self.json_bytes / 3),
        )
    }

    /// Sets aside half of the room for text, and returns it.
    pub(crate) fn split_off_half(&mut self) -> Self {
        self.split_off(
            self.token_parts / 2,
            self.chars / 2,
            self.text_bytes / 2,
            self.json_bytes / 2,
        )
    }

    /// Sets aside room for `text` and returns it, unless that would be over half.
    pub(crate) fn split_off_for(&mut self, text: &str) -> Option<Self> {
        let mut copy = *self;
        if !copy.split_off_half().take(text) {
            return None;
        }
        let bytes = json_length(text);
        Some(self.split_off(estimate_parts(text), utf16_length(text), bytes, bytes))
    }

    fn split_off(
        &mut self,
        token_parts: usize,
        chars: usize,
        text_bytes: usize,
        json_bytes: usize,
    ) -> Self {
        self.token_parts -= token_parts;
        self.chars -= chars;
        self.text_bytes -= text_bytes;
        self.json_bytes -= json_bytes;
        Self { token_parts, chars, text_bytes, page_bytes: usize::MAX, json_bytes, images: 0 }
    }

    /// Takes back what is left of room that was set aside.
    pub(crate) fn merge(&mut self, other: Self) {
        self.token_parts += other.token_parts;
        self.chars += other.chars;
        self.text_bytes += other.text_bytes;
        self.json_bytes += other.json_bytes;
    }

    /// Takes room for `text`, if all of it fits.
    pub(crate) fn take(&mut self, text: &str) -> bool {
        text.len() <= self.max_text_bytes() && self.take_with_cost(text, estimate_parts(text))
    }

    /// A faster [`take`](Self::take), for when little else needs the room. If it can, it counts each
    /// byte as a token, which is an upper bound, and skips the estimate.
    pub(crate) fn take_roughly(&mut self, text: &str) -> bool {
        let token_parts = text.len().saturating_mul(PARTS_PER_TOKEN);
        self.take_with_cost(text, token_parts) || self.take(text)
    }

    fn take_with_cost(&mut self, text: &str, token_parts: usize) -> bool {
        if token_parts > self.token_parts || text.len() > self.page_bytes {
            return false;
        }
        let (chars, bytes) = (utf16_length(text), json_length(text));
        let bytes_left = self.text_bytes.min(self.json_bytes);
        if chars > self.chars || bytes > bytes_left {
            return false;
        }
        self.split_off(token_parts, chars, bytes, bytes);
        self.page_bytes -= text.len();
        true
    }

    /// Takes room for an entry that follows `earlier` others. The first is accepted even if it does
    /// not fit, so that every page makes progress. After one that does not fit, none does.
    pub(crate) fn take_entry(&mut self, entry: &str, earlier: usize) -> bool {
        if self.take(entry) {
            return true;
        }
        self.page_bytes = 0;
        earlier == 0
    }

    /// Takes room for as much of the start of `text` as fits, and returns that.
    pub(crate) fn take_start<'t>(&mut self, text: &'t str) -> &'t str {
        let (mut length, mut step) = (0, PIECE_BYTES);
        while length < text.len() && step > 0 {
            let end = text.ceil_char_boundary(length + step);
            if self.take(&text[length..end]) {
                length = end;
            } else {
                step /= 2;
            }
        }
        &text[..length]
    }

    /// Takes room for as much of the end of `text` as fits, and returns that.
    pub(crate) fn take_end<'t>(&mut self, text: &'t str) -> &'t str {
        let (mut start, mut step) = (text.len(), PIECE_BYTES);
        while start > 0 && step > 0 {
            let earlier = text.floor_char_boundary(start.saturating_sub(step));
            if self.take(&text[earlier..start]) {
                start = earlier;
            } else {
                step /= 2;
            }
        }
        &text[start..]
    }

    /// Takes room for `notes`, and returns their text: each in brackets on a line, up to the first
    /// that has to be cut.
    pub(crate) fn take_notes(&mut self, notes: &[String]) -> String {
        let mut text = String::new();
        for note in notes {
            let line = format!("[{note}]\n");
            if self.take(&line) {
                text += &line;
                continue;
            }
            if self.take("[…]\n") {
                text += &format!("[{}…]\n", self.take_start(note));
            }
            break;
        }
        text
    }

    /// Takes room for an image of this much base64, if it fits.
    pub(crate) fn take_image(&mut self, base64_bytes: usize) -> bool {
        let bytes = base64_bytes + IMAGE_ENVELOPE_BYTES;
        if self.images == 0 || bytes > self.json_bytes {
            return false;
        }
        self.images -= 1;
        self.json_bytes -= bytes;
        true
    }

    /// How many more images there may be.
    pub(crate) fn images(&self) -> usize {
        self.images
    }

    /// An upper bound on the bytes of any text that still fits.
    pub(crate) fn max_text_bytes(&self) -> usize {
        let bytes = self.text_bytes.min(self.page_bytes).min(self.json_bytes);
        self.chars.saturating_mul(char::MAX_LEN_UTF8).min(bytes)
    }

    /// The largest image that fits beside a line of text, before base64.
    pub(crate) fn max_image_bytes(&self) -> usize {
        self.json_bytes.saturating_sub(ENVELOPE_BYTES) / 4 * 3
    }
}

/// The length of `text` for a host that is written in JavaScript.
fn utf16_length(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    // Only a character of four bytes takes two units. Counting is far faster than encoding.
    text.chars().count() + text.bytes().filter(|&byte| byte >= 0xF0).count()
}

/// The length of `text` inside a JSON string.
fn json_length(text: &str) -> usize {
    // A table is several times faster here than a `match`.
    static LENGTHS: [u8; 256] = {
        let mut lengths = [1; 256];
        let mut byte = 0;
        while byte < 128 {
            lengths[byte as usize] = match byte {
                b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
                ..b' ' => 6,
                _ => 1,
            };
            byte += 1;
        }
        lengths
    };
    text.bytes().map(|byte| usize::from(LENGTHS[usize::from(byte)])).sum()
}
