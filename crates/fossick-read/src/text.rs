//! Plain text files, of any size, in constant memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use encoding_rs::{CoderResult, Encoding, UTF_8};

use crate::job::{Job, Stop};
use crate::window::{self, Halt, LOOK_AHEAD_BYTES, Window};
use crate::{Error, Kind, Outcome};

/// Holds a typical window in one read.
const DECODE_BLOCK_BYTES: usize = 64 << 10;
/// Few system calls, yet still in the processor's cache when its line ends are counted.
const COUNT_BLOCK_BYTES: usize = 256 << 10;

pub(crate) fn read(mut file: File, head: &[u8], job: &mut Job<'_>) -> Result<Outcome, Error> {
    let mut outcome = job.begin(Kind::Text);
    let (encoding, bom_length) = Encoding::for_bom(head).unwrap_or((job.encoding, 0));
    let start = Mark { byte: bom_length as u64, line: 1 };
    let mut decoder = Decoding { encoding, met_invalid: false };

    let showed_replacement = if encoding == UTF_8 {
        // A `\n` byte is always a line end here, so lines can be found without decoding.
        let (first_line, mark) = locate(&mut file, start, job, &mut outcome)?;
        let mut window = Window::new(job, first_line, mark.line);
        if file.metadata()?.len().saturating_sub(mark.byte) > LOOK_AHEAD_BYTES as u64 {
            window.look_ahead = 0;
        }
        let written = decoder.write(&mut file, mark, &mut window);
        window.finish(written, &mut outcome)?;
        window.showed_replacement
    } else {
        window::show(job, &mut outcome, |window| decoder.write(&mut file, start, window))?
    };
    outcome.invalid_in_encoding =
        (showed_replacement && decoder.met_invalid).then(|| encoding.name());
    Ok(outcome)
}

/// A byte of the file, and the line that it is in.
#[derive(Clone, Copy)]
struct Mark {
    byte: u64,
    line: u64,
}

/// Gives the first line to show, and a mark shortly before it.
fn locate(
    file: &mut File,
    start: Mark,
    job: &Job<'_>,
    outcome: &mut Outcome,
) -> Result<(u64, Mark), Error> {
    let offset = job.request.offset;
    let mut first_line = if offset > 0 { offset.unsigned_abs() } else { u64::MAX };
    let (marks, lines) = mark_blocks(file, start, first_line, job.stop)?;
    if offset < 0 {
        outcome.total_lines = Some(lines);
        first_line = window::line_from_end(offset, lines);
    }
    // A mark in the first line itself may be past its start.
    let mark = marks.into_iter().rfind(|mark| mark.line < first_line).unwrap_or(start);
    Ok((first_line, mark))
}

/// Marks the start of each block until `until_line` is reached, and counts the lines passed.
fn mark_blocks(
    file: &mut File,
    start: Mark,
    until_line: u64,
    stop: Stop<'_>,
) -> Result<(Vec<Mark>, u64), Error> {
    let (mut marks, mut here, mut mid_line) = (Vec::new(), start, false);
    let mut block = Vec::new();
    file.seek(SeekFrom::Start(start.byte))?;
    while here.line < until_line {
        stop.check()?;
        block.resize(COUNT_BLOCK_BYTES, 0);
        let bytes = read_block(file, &mut block)?;
        let Some(&last) = bytes.last() else { break };
        marks.push(here);
        here.byte += bytes.len() as u64;
        here.line += bytecount::count(bytes, b'\n') as u64;
        mid_line = last != b'\n';
    }
    Ok((marks, here.line - 1 + u64::from(mid_line)))
}

struct Decoding {
    encoding: &'static Encoding,
    met_invalid: bool,
}

impl Decoding {
    fn write(
        &mut self,
        file: &mut File,
        from: Mark,
        window: &mut Window<'_, '_>,
    ) -> Result<(), Halt> {
        file.seek(SeekFrom::Start(from.byte)).map_err(Error::from)?;
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let mut block = vec![0; DECODE_BLOCK_BYTES];
        let mut text = String::with_capacity(DECODE_BLOCK_BYTES);
        loop {
            let mut bytes = read_block(file, &mut block)?;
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

fn read_block<'b>(file: &mut File, block: &'b mut [u8]) -> Result<&'b [u8], Error> {
    loop {
        match file.read(block) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            length => return Ok(&block[..length?]),
        }
    }
}
