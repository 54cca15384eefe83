//! How much one answer may hold.

use crate::text::tokens::{self, PARTS_PER_TOKEN};

/// What a text keeps free for its notes, unless that is over a third of the budget.
const NOTES_CHARS: usize = 2000;
const NOTES_TOKENS: usize = 700;
/// What a result takes as JSON besides its text and images: field names, the summary, an envelope.
const ENVELOPE_BYTES: usize = 1024;
/// What an image takes as JSON besides its base64.
const IMAGE_ENVELOPE_BYTES: usize = 64;
/// A long text is measured in pieces of this size, to find where it must be cut.
pub(crate) const PIECE_BYTES: usize = 1024;

/// The most that one answer holds. An answer that would be larger ends early, and says how to go on.
///
/// ```
/// let small_and_blind = fossick::Budget { tokens: 8000, vision: false, ..Default::default() };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Tokens of text, notes included, by an estimate that errs high. Default: 25,000, where Claude
    /// Code cuts a result. At least 200.
    pub tokens: usize,
    /// Characters of text, notes included. Default: 50,000. At least 500.
    pub chars: usize,
    /// Bytes of text and images together, as JSON. Default: 8,000,000, since MCP clients close the
    /// connection at 10 MiB. At least 4,096.
    pub bytes: usize,
    /// Images. Default: 20, the most that some APIs take in a message.
    pub images: usize,
    /// Whether the model can see images. If not, PDFs come as text, and no answer has an image.
    pub vision: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self { tokens: 25_000, chars: 50_000, bytes: 8_000_000, images: 20, vision: true }
    }
}

impl Budget {
    /// Less would not hold a line and the note on how to go on.
    const MIN_TOKENS: usize = 200;
    const MIN_CHARS: usize = 500;
    const MIN_BYTES: usize = 4096;

    pub(crate) fn allows_images(&self) -> bool {
        self.vision && self.images > 0
    }

    /// Room for a whole answer.
    pub(crate) fn room(&self) -> Room {
        Room {
            token_parts: self.tokens.max(Self::MIN_TOKENS).saturating_mul(PARTS_PER_TOKEN),
            chars: self.chars.max(Self::MIN_CHARS),
            bytes: self.bytes.max(Self::MIN_BYTES) - ENVELOPE_BYTES,
            images: if self.vision { self.images } else { 0 },
        }
    }
}

/// What is left of a budget, as an answer is filled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    token_parts: usize,
    chars: usize,
    bytes: usize,
    images: usize,
}

impl Room {
    /// Sets room aside for the notes that follow the entries, and gives it.
    pub(crate) fn split_off_notes(&mut self) -> Self {
        let notes = Self {
            token_parts: (NOTES_TOKENS * PARTS_PER_TOKEN).min(self.token_parts / 3),
            chars: NOTES_CHARS.min(self.chars / 3),
            bytes: (2 * NOTES_CHARS).min(self.bytes / 3),
            images: 0,
        };
        self.token_parts -= notes.token_parts;
        self.chars -= notes.chars;
        self.bytes -= notes.bytes;
        notes
    }

    /// Takes room for `text`, if all of it fits.
    pub(crate) fn take(&mut self, text: &str) -> bool {
        let (chars, bytes) = (text.chars().count(), json_bytes(text));
        if chars > self.chars || bytes > self.bytes {
            return false;
        }
        let token_parts = tokens::estimate_parts(text);
        if token_parts > self.token_parts {
            return false;
        }
        self.token_parts -= token_parts;
        self.chars -= chars;
        self.bytes -= bytes;
        true
    }

    /// Takes room for as much of the start of `text` as fits, and gives that.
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

    /// The notes, each in brackets on a line, up to the first that has to be cut.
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
        if self.images == 0 || bytes > self.bytes {
            return false;
        }
        self.images -= 1;
        self.bytes -= bytes;
        true
    }

    /// No text of more bytes than this fits.
    pub(crate) fn max_text_bytes(&self) -> usize {
        self.chars.saturating_mul(char::MAX_LEN_UTF8).min(self.bytes)
    }

    /// The largest image that fits beside a line of text, before base64.
    pub(crate) fn max_image_bytes(&self) -> usize {
        self.bytes.saturating_sub(ENVELOPE_BYTES) / 4 * 3
    }
}

/// The length of `text` inside a JSON string.
fn json_bytes(text: &str) -> usize {
    let length = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        ..b' ' => 6,
        _ => 1,
    };
    text.bytes().map(length).sum()
}
