//! One call: its checked request, and the caller's two callbacks.

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, ErrorKind, Kind, Outcome, Part, Request};

/// The caller's `should_stop`, which any thread may ask.
#[derive(Clone, Copy)]
pub(crate) struct Stop<'a>(&'a (dyn Fn() -> bool + Sync));

impl Stop<'_> {
    pub(crate) fn check(self) -> Result<(), Error> {
        if (self.0)() { Err(ErrorKind::Stopped.because("reading was stopped")) } else { Ok(()) }
    }
}

pub(crate) struct Job<'a> {
    pub(crate) request: &'a Request,
    /// For text without a BOM.
    pub(crate) encoding: &'static Encoding,
    pub(crate) stop: Stop<'a>,
    pub(crate) emit: &'a mut dyn FnMut(Part),
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        request: &'a Request,
        should_stop: &'a (dyn Fn() -> bool + Sync),
        emit: &'a mut dyn FnMut(Part),
    ) -> Result<Self, Error> {
        let invalid = |cause: &str| ErrorKind::InvalidArgument.because(cause);
        if request.offset == 0 {
            return Err(invalid("offset counts from 1, or from -1 for the last line"));
        }
        if request.limit == 0 {
            return Err(invalid("limit must be at least 1"));
        }
        if request.column == 0 {
            return Err(invalid("column counts from 1"));
        }
        let encoding = match &request.encoding {
            None => UTF_8,
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                invalid(&format!(
                    "unknown encoding `{label}`: give a WHATWG label, such as latin1 or shift_jis"
                ))
            })?,
        };
        Ok(Self { request, encoding, stop: Stop(should_stop), emit })
    }

    /// Announces the kind of file, and gives an outcome to fill in.
    pub(crate) fn begin(&mut self, kind: Kind) -> Outcome {
        (self.emit)(Part::Start(kind));
        Outcome::new(kind)
    }

    /// The whole of a file whose parser needs it in memory.
    #[cfg(any(feature = "image", feature = "pdf", feature = "notebook"))]
    pub(crate) fn load(&self, file: &std::fs::File, max_bytes: u64) -> Result<Vec<u8>, Error> {
        use std::io::Read;
        /// A few milliseconds of reading between two looks at `should_stop`.
        const STEP_BYTES: u64 = 4 << 20;

        let refuse = |length: u64| {
            ErrorKind::TooLarge.because(format_args!(
                "the file has {length} bytes; the limit for its format is {} MiB",
                max_bytes >> 20
            ))
        };
        let length = file.metadata()?.len();
        if length > max_bytes {
            return Err(refuse(length));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        while file.take(STEP_BYTES).read_to_end(&mut bytes)? > 0 {
            self.stop.check()?;
            if bytes.len() as u64 > max_bytes {
                return Err(refuse(bytes.len() as u64));
            }
        }
        Ok(bytes)
    }
}
