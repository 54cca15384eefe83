//! How to read. Which lines, sections and images are wanted is for the [`Sink`](crate::Sink) to say.

/// What makes 768 KiB of base64, which every model's API accepts.
const MAX_IMAGE_BYTES: usize = (768 << 10) / 4 * 3;

/// How to read a file. Start from [`Request::default`].
///
/// A field that does not apply to the file's kind is ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// Reads a notebook as the JSON text that it is.
    pub raw: bool,
    /// The part of an image to give. `None` means all of it.
    pub region: Option<Region>,
    /// The most bytes in one encoded image. The default makes 768 KiB of base64.
    pub max_image_bytes: usize,
    /// A WHATWG label, for text without a BOM. `None` means UTF-8.
    pub encoding: Option<String>,
    /// The most threads that render PDF pages or count lines: the calling thread, and the rest from
    /// the host's [`Pool`](crate::Pool). The default is 1.
    pub threads: usize,
    /// After a document's text form, or along with it, tell [`Sink::unshown`](crate::Sink::unshown)
    /// what else the file holds. This reads an office file twice.
    pub unshown: bool,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            raw: false,
            region: None,
            max_image_bytes: MAX_IMAGE_BYTES,
            encoding: None,
            threads: 1,
            unshown: false,
        }
    }
}

/// A rectangle of an upright image, in its own pixels, from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The left edge, from 0.
    pub x: u32,
    /// The top edge, from 0.
    pub y: u32,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

impl From<[u32; 4]> for Region {
    fn from([x, y, width, height]: [u32; 4]) -> Self {
        Self { x, y, width, height }
    }
}
