//! Any bytes as a file: a notebook, an image, or text in some encoding.
#![no_main]

use fossick_fuzz::reading::{Wanted, file, read, read_and_extract};
use fossick_read::Request;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = file(bytes);
    read_and_extract(&file, "a.ipynb");

    // The last bytes also choose the options, so that a seed is an ordinary file.
    let Some(&[x, y, width, height]) = bytes.last_chunk() else { return };
    let mut request = Request::default();
    request.region = Some([x % 8, y % 8, width, height].map(u32::from).into());
    let first_line = i64::from(x.cast_signed() / 8) | 1;
    request.encoding = ["utf-16le", "shift_jis"].get(usize::from(y % 8)).map(|it| it.to_string());
    read(&file, "a", &request, Wanted { first_line, renders_pages: true });
});
