//! Binary files, which cannot be shown: what each is, and what to do with it.
//!
//! Only files that are already known not to be text come here, since many signatures are a few
//! letters that a text could start with.

use fossick_text::guess_utf16;

/// What to do with an image of a format that is not read.
pub(super) const IMAGE: &str = "Convert it to PNG or JPEG, as with `magick FILE out.png`.";
const OPEN_DOCUMENT: &str = "Convert it, as with `soffice --headless --convert-to pdf FILE`.";
const ARCHIVE: &str = "List or unpack it with a shell command, and read the files in it.";
const COMPRESSED: &str = "Decompress it with a shell command, and read the result.";
const PROGRAM: &str = "Read its source, or inspect it with `strings` or `objdump`.";
const DATA: &str = "Load it with a script, and print what you need.";

/// Formats that `infer` does not know: a signature, a name, and advice.
const SIGNATURES: [(&[u8], &str, &str); 8] = [
    (b"\xff\x4f\xff\x51", "a JPEG 2000 image", IMAGE),
    (b"\x76\x2f\x31\x01", "an OpenEXR image", IMAGE),
    (b"icns", "an Apple icon", IMAGE),
    (b"DDS |\0", "a DDS image", IMAGE),
    (b"PAR1", "a Parquet table", DATA),
    (b"ARROW1", "an Arrow table", DATA),
    (b"\x93NUMPY", "a NumPy array", DATA),
    (b"\x89HDF\r\n", "an HDF5 file", DATA),
];

/// The note on a binary file that starts with `head`, if anything is known of its format.
pub(super) fn note(head: &[u8]) -> Option<String> {
    if let Some(encoding) = guess_utf16(head) {
        let label = encoding.name().to_ascii_lowercase();
        return Some(format!("It may be text with no BOM: try encoding=\"{label}\"."));
    }
    let (name, advice) = identify(head)?;
    Some(format!("It looks like {name}. {advice}"))
}

fn identify(head: &[u8]) -> Option<(String, &'static str)> {
    if let Some((_, name, advice)) = SIGNATURES.iter().find(|it| head.starts_with(it.0)) {
        return Some((name.to_string(), advice));
    }
    let format = infer::get(head)?;
    let extension = format.extension();
    let (name, advice) = match extension {
        "heif" => ("a HEIC image", IMAGE),
        "avif" => ("an AVIF image", IMAGE),
        "jxl" => ("a JPEG XL image", IMAGE),
        "jp2" => ("a JPEG 2000 image", IMAGE),
        "jxr" => ("a JPEG XR image", IMAGE),
        "psd" => ("a Photoshop image", IMAGE),
        "dcm" => ("a DICOM image", IMAGE),
        "odt" => ("an OpenDocument text", OPEN_DOCUMENT),
        "ods" => ("an OpenDocument spreadsheet", OPEN_DOCUMENT),
        "odp" => ("an OpenDocument presentation", OPEN_DOCUMENT),
        "epub" => ("an EPUB book", "Unzip it, and read the HTML files in it."),
        "mobi" => ("a MOBI book", "Convert it to text, as with `ebook-convert FILE out.txt`."),
        "djvu" => ("a DjVu document", "Convert it to text, as with `djvutxt FILE`."),
        "sqlite" => ("an SQLite database", "Query it, starting with `sqlite3 FILE .schema`."),
        "elf" => ("an ELF program or library", PROGRAM),
        "exe" | "dll" => ("a Windows program or library", PROGRAM),
        "mach" => ("a Mach-O program or library", PROGRAM),
        "class" => ("a Java class", "Read its source, or inspect it with `javap`."),
        "wasm" => ("a WebAssembly module", "Read its source, or convert it with `wasm2wat`."),
        // The office reader has found that these are no more than archives.
        "zip" | "docx" | "xlsx" | "pptx" => ("a ZIP archive", ARCHIVE),
        _ => {
            let (name, advice) = class_of(format)?;
            return Some((format!("{name} (.{extension})"), advice));
        }
    };
    Some((name.into(), advice))
}

/// The general name and the advice for a format of a known class. `None` for any other, since some of
/// their signatures are too short to believe.
fn class_of(format: infer::Type) -> Option<(&'static str, &'static str)> {
    use infer::MatcherType::{Audio, Font, Video};
    Some(match (format.extension(), format.matcher_type()) {
        ("tar" | "rar" | "7z" | "cab" | "deb" | "rpm" | "ar" | "cpio", _) => {
            ("an archive", ARCHIVE)
        }
        ("gz" | "bz2" | "xz" | "zst" | "lz4" | "lz" | "Z", _) => ("compressed data", COMPRESSED),
        (_, Audio) => ("audio", "`ffprobe FILE` gives its length and tags."),
        (_, Video) => {
            ("a video", "To see a frame, save it with `ffmpeg -i FILE -vframes 1 a.png`.")
        }
        (_, Font) => ("a font", "`fc-scan FILE` gives its names."),
        _ => return None,
    })
}
