//! Plain text files, of any size, in constant memory.

use std::fs::File;

use encoding_rs::{CoderResult, Encoding, UTF_8};

use crate::job::Job;
use crate::line_count::{Count, Mark, read_at};
use crate::window::{self, Halt, LOOK_AHEAD_BYTES, Window};
use crate::{Error, Kind, Outcome};

/// Holds a typical window in one read.
const DECODE_BLOCK_BYTES: usize = 64 << 10;

pub(crate) fn read(file: &File, head: &[u8], job: &mut Job<'_>) -> Result<Outcome, Error> {
    let mut outcome = job.begin(Kind::Text);
    let (encoding, bom_length) = Encoding::for_bom(head).unwrap_or((job.encoding, 0));
    let start = Mark { byte: bom_length as u64, line: 1 };
    let mut decoder = Decoding { encoding, met_invalid: false };

    let showed_replacement = if encoding == UTF_8 {
        let (first_line, mark) = locate(file, start, job, &mut outcome)?;
        let mut window = Window::new(job, first_line, mark.line);
        if file.metadata()?.len().saturating_sub(mark.byte) > LOOK_AHEAD_BYTES as u64 {
            window.look_ahead = 0;
        }
        let written = decoder.write(file, mark, &mut window);
        window.finish(written, &mut outcome)?;
        window.showed_replacement
    } else {
        window::show(job, &mut outcome, |window| decoder.write(file, start, window))?
    };
    outcome.invalid_in_encoding =
        (showed_replacement && decoder.met_invalid).then(|| encoding.name());
    Ok(outcome)
}

/// Gives the first line to show, and a mark shortly before it.
fn locate(
    file: &File,
    start: Mark,
    job: &Job<'_>,
    outcome: &mut Outcome,
) -> Result<(u64, Mark), Error> {
    let offset = job.request.offset;
    let (first_line, count) = if offset > 0 {
        let line = offset.unsigned_abs();
        (line, Count::until(file, start.byte..u64::MAX, line, job.stop)?)
    } else {
        let count = Count::all(file, start.byte, job.request.threads, job.stop)?;
        outcome.total_lines = Some(count.lines());
        (window::line_from_end(offset, count.lines()), count)
    };
    Ok((first_line, count.mark_before(first_line).unwrap_or(start)))
}

struct Decoding {
    encoding: &'static Encoding,
    met_invalid: bool,
}

impl Decoding {
    fn write(&mut self, file: &File, from: Mark, window: &mut Window<'_, '_>) -> Result<(), Halt> {
        let mut byte = from.byte;
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let mut block = vec![0; DECODE_BLOCK_BYTES];
        let mut text = String::with_capacity(DECODE_BLOCK_BYTES);
        loop {
            let mut bytes = read_at(file, &mut block, byte).map_err(Error::from)?;
            byte += bytes.len() as u64;
            let is_last = bytes.is_empty();
            loop {
                text.clear();
                let (result, used, invalid) = decoder.decode_to_string(bytes, &mut text, is_last);
                self.met_invalid |= invalid;
                bytes = &bytes[used..];
                window.write(&text)?;
                if result == CoderResult::InputEmpty {
                    break;
                }
            }
            window.flush();
            if is_last {
                return Ok(());
            }
        }
    }
}
