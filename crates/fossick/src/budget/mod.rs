//! How much one answer may hold.

mod room;
mod tokens;

pub(crate) use room::{PIECE_BYTES, Room};

/// The default for [`Budget::tokens`]. Claude Code cuts a result of more.
const DEFAULT_TOKENS: usize = 25_000;
/// The default for [`Budget::chars`]. Gemini CLI cuts the middle out of over 40,000 characters, its
/// own wrapping included.
const DEFAULT_CHARS: usize = 39_000;
/// The default for [`Budget::text_bytes`]. Codex cuts the middle out of over 48,000 bytes, its own
/// heading and JSON included.
const DEFAULT_TEXT_BYTES: usize = 47_000;
/// The default for [`Budget::bytes`]. The Claude Agent SDK ends its session at a message of 1 MiB,
/// and one message has a result twice.
const DEFAULT_BYTES: usize = 500_000;
/// The default for [`Budget::images`]: the most that some APIs take in a message.
const DEFAULT_IMAGES: usize = 20;

/// The most that one answer holds. An answer that would be larger ends early, and says how to go on.
///
/// The default fits Claude Code, the Claude Agent SDK, Gemini CLI and Codex.
///
/// ```
/// let small_and_text_only = fossick::Budget { tokens: 8000, vision: false, ..Default::default() };
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// Tokens of text, notes included, by an estimate that errs high. Default: 25,000. At least 200.
    pub tokens: usize,
    /// Characters of text, notes included, as JavaScript counts them: an emoji is two. Default:
    /// 39,000. At least 500.
    pub chars: usize,
    /// Bytes of text, notes included, as JSON. `None` means 47,000, or no limit if `chars` is above
    /// its default. At least 1,000.
    pub text_bytes: Option<usize>,
    /// Bytes of text and images together, as JSON. Default: 500,000. At least 4,096.
    pub bytes: usize,
    /// The most images in one answer. Default: 20.
    pub images: usize,
    /// Whether the model can see images. If not, PDFs come as text, and no answer has an image.
    pub vision: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            tokens: DEFAULT_TOKENS,
            chars: DEFAULT_CHARS,
            text_bytes: None,
            bytes: DEFAULT_BYTES,
            images: DEFAULT_IMAGES,
            vision: true,
        }
    }
}

impl Budget {
    pub(crate) fn allows_images(&self) -> bool {
        self.vision && self.images > 0
    }

    fn max_text_bytes(&self) -> usize {
        match self.text_bytes {
            Some(bytes) => bytes,
            // A host that asks for longer answers is not one of those that the default is for.
            None if self.chars > DEFAULT_CHARS => usize::MAX,
            None => DEFAULT_TEXT_BYTES,
        }
    }
}
