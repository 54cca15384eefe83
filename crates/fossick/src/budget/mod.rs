//! How much one answer may hold.

mod room;
mod tokens;

pub(crate) use room::{PIECE_BYTES, Room};

/// The most that one answer holds. An answer that would be larger ends early, and says how to go on.
///
/// ```
/// let small_and_text_only = fossick::Budget { tokens: 8000, vision: false, ..Default::default() };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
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
    pub(crate) fn allows_images(&self) -> bool {
        self.vision && self.images > 0
    }
}
