//! Plain text files, of any size, in constant memory.

use std::io::Read;

use fossick_text::{Decoder, Encoding, FileSource, is_lfs_pointer};

use crate::job::Job;
use crate::line_count::{Count, Mark};
use crate::{Error, Halt, Kind, Remark};

pub(crate) fn read(file: &FileSource, head: &[u8], job: &mut Job<'_>) -> Result<(), Halt> {
    job.out.start(Kind::Text)?;
    if is_lfs_pointer(head) {
        job.out.remark(Remark::LfsPointer);
    }
    let (encoding, bom_length) = Encoding::select(head, job.encoding);
    let mut start = bom_length as u64;
    if encoding == Encoding::UTF_8 {
        start = seek(file, start, job)?;
    }
    let in_head = head.get(start as usize..).unwrap_or_default();
    let after_head = file.reader(start + in_head.len() as u64);
    let mut decoder = Decoder::new(in_head.chain(after_head), encoding);
    let mut has_remarked = false;
    while decoder.advance().map_err(Error::from)? {
        if decoder.met_invalid() && !has_remarked {
            job.out.remark(Remark::InvalidBytes(encoding.name()));
            has_remarked = true;
        }
        job.out.write(decoder.text())?;
    }
    Ok(())
}

/// Finds a byte shortly before the first line that is wanted, and tells the sink its line.
fn seek(file: &FileSource, start: u64, job: &mut Job<'_>) -> Result<u64, Error> {
    let wanted = job.out.first_line_needed();
    let (count, first_line);
    if wanted < 0 {
        count = Count::all(file, start, job.request.threads, job.host)?;
        first_line = count.lines().saturating_sub(wanted.unsigned_abs()) + 1;
        job.out.total_lines(count.lines());
    } else {
        first_line = wanted.unsigned_abs();
        count = Count::until(file, start..u64::MAX, first_line, job.host)?;
    }
    let mark = count.mark_before(first_line).unwrap_or(Mark { byte: start, line: 1 });
    let bytes_left = file.size()?.saturating_sub(mark.byte);
    job.out.seek(mark.line, bytes_left);
    Ok(mark.byte)
}
