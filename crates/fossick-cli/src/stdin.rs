//! Reading all of standard input.

use std::io::{self, Read};

use fossick_text::{Encoding, decode_file};

/// More than any model's reply, or any file that a reader takes whole.
const MAX_BYTES: u64 = 256 << 20;

pub(crate) fn bytes() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("standard input has over {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}

pub(crate) fn text() -> io::Result<String> {
    Ok(decode_file(&bytes()?, Encoding::UTF_8).into_owned())
}
