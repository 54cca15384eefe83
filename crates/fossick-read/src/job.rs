//! One call: its checked request, its host and its output.

use fossick_text::Encoding;

use crate::writer::Writer;
#[cfg(any(feature = "pdf", feature = "notebook"))]
use crate::{Error, ErrorKind};
use crate::{Host, Request};

pub(crate) struct Job<'a> {
    pub(crate) request: &'a Request,
    /// For text without a BOM.
    pub(crate) encoding: Encoding,
    pub(crate) host: &'a dyn Host,
    pub(crate) out: Writer<'a>,
}

impl Job<'_> {
    /// The whole of a file whose parser needs it in memory. It reserves the file's length, which a
    /// later reservation must include for as long as the bytes are held.
    #[cfg(any(feature = "pdf", feature = "notebook"))]
    pub(crate) fn load(
        &self,
        file: &fossick_text::FileSource,
        max_bytes: u64,
    ) -> Result<Vec<u8>, Error> {
        use std::io::{Read, Seek};
        /// A few milliseconds of reading between two checks of `should_stop`.
        const STEP_BYTES: u64 = 4 << 20;

        let refuse = |length: u64| {
            ErrorKind::TooLarge.because(format_args!(
                "the file has {length} bytes; the limit for its format is {} MiB",
                max_bytes >> 20
            ))
        };
        let length = file.size()?;
        if length > max_bytes {
            return Err(refuse(length));
        }
        self.host.reserve(length as usize)?;
        let mut file = match file {
            fossick_text::FileSource::Disk(file) => file,
            fossick_text::FileSource::Memory(bytes) => return Ok(bytes.to_vec()),
        };
        let mut bytes = Vec::with_capacity(length as usize);
        // Unlike a reader by position, the file itself reads into memory that is not yet zeroed.
        file.rewind()?;
        while file.take(STEP_BYTES).read_to_end(&mut bytes)? > 0 {
            self.host.check_stop()?;
            if bytes.len() as u64 > max_bytes {
                return Err(refuse(bytes.len() as u64));
            }
        }
        Ok(bytes)
    }
}
