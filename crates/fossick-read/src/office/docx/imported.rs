//! Content that a Word file holds in another format, and that Word converts on opening it.

use fossick_text::{Encoding, decode_file};

use crate::Error;
use crate::markup::html;
use crate::office::package::Package;

/// Whole lines.
pub(super) fn text(package: &mut Package<'_>, part: &str) -> Result<String, Error> {
    let bytes = package.bytes(part, html::MEMORY_PER_BYTE)?;
    let host = package.memory.host;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"{\\rtf") {
        let format = if bytes.starts_with(b"PK") { "Word" } else { "RTF" };
        return Ok(format!("[embedded {format} document not shown: {part}]\n"));
    }
    if let Some(page) = page_of_web_archive(&bytes) {
        return html::to_text(&page, host);
    }
    let text = decode_file(&bytes, Encoding::UTF_8);
    if part.to_ascii_lowercase().ends_with(".txt") {
        Ok(text.trim_end().to_owned() + "\n")
    } else {
        html::to_text(&text, host)
    }
}

/// The HTML in an MHT file, which is a MIME message.
fn page_of_web_archive(bytes: &[u8]) -> Option<String> {
    let message = mailparse::parse_mail(bytes.trim_ascii_start()).ok()?;
    let page = message.parts().find(|part| part.ctype.mimetype == "text/html")?;
    page.get_body().ok()
}
