//! Files whose names say that they hold no text.

use std::path::Path;

const KINDS: [&[&str]; 4] = [
    &["avif", "bmp", "gif", "heic", "icns", "ico", "jpeg", "jpg", "png", "psd", "tiff", "webp"],
    &["avi", "flac", "m4a", "mkv", "mov", "mp3", "mp4", "ogg", "wav", "webm"],
    &["eot", "otf", "ttf", "woff", "woff2"],
    &["a", "class", "dll", "dylib", "exe", "jar", "mo", "o", "pyc", "so", "wasm"],
];

/// Whether `path` is named as a picture, a sound, a video, a font or compiled code.
pub(crate) fn is_media(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    KINDS.into_iter().flatten().any(|it| extension.eq_ignore_ascii_case(it))
}
