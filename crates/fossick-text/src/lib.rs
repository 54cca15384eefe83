//! From a file's bytes to lines of text, in the one way that search and read share.
//!
//! UTF-8 needs no decoder: read it with a [`FileReader`], straight into your own buffer. Anything
//! else goes through a [`Decoder`].
//!
//! ```
//! use std::io::Read;
//! use fossick_text::{Decoder, Encoding, is_binary};
//!
//! let bytes = b"\xff\xfek\0i\0w\0i\0";
//! let (encoding, bom_length) = Encoding::select(bytes, Encoding::UTF_8);
//! let mut text = String::new();
//! Decoder::new(&bytes[bom_length..], encoding).read_to_string(&mut text)?;
//! assert_eq!(text, "kiwi");
//! assert!(!is_binary(text.as_bytes()));
//! # Ok::<(), std::io::Error>(())
//! ```

mod binary;
mod decoder;
mod encoding;
mod escape;
mod existing;
mod file_source;
mod globs;
mod lfs;
mod lines;
mod passages;
mod paths;
mod source;

pub use binary::{BINARY_PROBE_BYTES, HEAD_BYTES, guess_utf16, is_binary, is_binary_file};
pub use decoder::Decoder;
pub use encoding::{Encoding, UnknownEncoding, decode_file};
pub use escape::{escape, needs_escape};
pub use existing::resolve_existing;
pub use file_source::{FileSource, SourceReader};
pub use globs::split_globs;
pub use lfs::{LFS_POINTER_BYTES, LFS_POINTER_START, is_lfs_pointer, is_lfs_pointer_file};
pub use lines::{
    count_line_ends, is_minified, line_end_after, whole_lines_length, without_line_end,
};
pub use passages::Passages;
pub use paths::{
    from_git_bash, given_path, path_below, plain_path, shown_path, split_drive, verbatim_path,
    with_slashes, without_prefix,
};
pub use source::{FileReader, read_at};
