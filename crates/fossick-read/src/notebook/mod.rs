//! Jupyter notebooks of every version, as lines of cells and outputs.

mod cell;
mod json;
mod mime_bundle;
mod terminal;
mod tree;
mod unshown;

use fossick_text::{Encoding, FileSource, count_line_ends};

use crate::job::Job;
use crate::writer::Writer;
use crate::{Error, ErrorKind, Halt, Host, Kind, Remark, Sink};
use cell::CellWriter;
use json::Join;
use tree::Node;
use unshown::Used;

/// The whole file is held in memory.
const MAX_FILE_BYTES: u64 = 64 << 20;
/// A byte of another encoding, or an invalid one, becomes up to three of UTF-8.
const MAX_DECODED_PER_BYTE: usize = 3;

pub(crate) fn read(file: &FileSource, head: &[u8], job: &mut Job<'_>) -> Result<(), Halt> {
    let bytes = job.load(file, MAX_FILE_BYTES)?;
    let (text, invalid_encoding) = decode(bytes, job)?;
    let repaired;
    let mut host = NotebookHost { host: job.host, bytes: text.capacity() };
    let (notebook, tree_bytes) = match Node::parse(&text, &host) {
        Ok(parsed) => parsed,
        Err(error) if error.kind() != ErrorKind::Corrupt => return Err(error.into()),
        Err(_) if text.contains("\n<<<<<<<") => {
            drop(text);
            let note = "This notebook has git's conflict markers, so its raw lines are shown.";
            let result = crate::text::read(file, head, job);
            job.out.remark(Remark::Note(note.into()));
            return result;
        }
        Err(_) if text.contains("NaN") || text.contains("Infinity") => {
            host.reserve(2 * text.len())?;
            repaired = json::quote_non_finite_numbers(&text);
            drop(text);
            host.bytes = repaired.len();
            Node::parse(&repaired, &host)?
        }
        Err(error) => return Err(error.into()),
    };
    let Some((cells, join)) = cells(&notebook) else {
        return crate::text::read(file, head, job);
    };
    job.out.start(Kind::Notebook)?;
    if let Some(encoding) = invalid_encoding {
        job.out.remark(Remark::InvalidBytes(encoding));
    }
    host.bytes += tree_bytes;
    if job.request.unshown {
        host.reserve(cell::TEXT_COPIES * notebook.largest_value())?;
        write_unshown(&notebook, join, job)?;
    }
    if job.out.first_line_needed() < 0 {
        // Without the total, the sink could not tell which plots are worth decoding.
        let mut counter = LineCounter(0);
        let out = Writer::new(&mut counter, job.host);
        CellWriter::new(&mut Job { out, ..*job }, host, join).write_all(&cells)?;
        job.out.total_lines(counter.0);
    }
    CellWriter::new(job, host, join).write_all(&cells)
}

/// A sink that only counts the lines that it is given.
struct LineCounter(u64);

impl Sink for LineCounter {
    fn text(&mut self, text: &str) -> Result<(), Halt> {
        self.0 += count_line_ends(text.as_bytes());
        Ok(())
    }
}

/// Gives what the notebook has outside its cells.
fn write_unshown(notebook: &Node<'_>, join: Join, job: &mut Job<'_>) -> Result<(), Halt> {
    let mut write_all_but = |node, key| {
        unshown::write_rest(
            node,
            Used { values: &[], children: &[key] },
            "the notebook",
            &mut job.out,
        )
    };
    if join == Join::AsIs {
        return write_all_but(notebook, "cells");
    }
    write_all_but(notebook, "worksheets")?;
    notebook.items("worksheets").try_for_each(|worksheet| write_all_but(worksheet, "cells"))
}

/// Returns the file's text. If some bytes were invalid, it also returns the encoding's name.
fn decode(mut bytes: Vec<u8>, job: &Job<'_>) -> Result<(String, Option<&'static str>), Error> {
    let (encoding, bom_length) = Encoding::select(&bytes, job.encoding);
    bytes.drain(..bom_length);
    // Nearly every notebook is UTF-8, which needs no copy.
    if encoding == Encoding::UTF_8 {
        match String::from_utf8(bytes) {
            Ok(text) => return Ok((text, None)),
            Err(error) => bytes = error.into_bytes(),
        }
    }
    job.host.reserve(bytes.len() * (1 + MAX_DECODED_PER_BYTE))?;
    let (text, met_invalid) = encoding.decode(&bytes);
    let mut text = text.into_owned();
    text.shrink_to_fit();
    Ok((text, if met_invalid { Some(encoding.name()) } else { None }))
}

/// `None` if the JSON is not a notebook. Versions 2 and 3 keep their cells in worksheets, and may
/// store lines without their ends.
fn cells<'n, 'a>(notebook: &'n Node<'a>) -> Option<(Vec<&'n Node<'a>>, Join)> {
    if notebook.child("cells").is_some() {
        return Some((notebook.items("cells").collect(), Join::AsIs));
    }
    let worksheets = &notebook.child("worksheets")?.children;
    let cells = worksheets.iter().flat_map(|(_, worksheet)| worksheet.items("cells"));
    Some((cells.collect(), Join::AsLines))
}

/// Wraps the host, and adds the memory that the parsed notebook takes to each reservation.
#[derive(Clone, Copy)]
struct NotebookHost<'a> {
    host: &'a dyn Host,
    bytes: usize,
}

impl Host for NotebookHost<'_> {
    fn should_stop(&self) -> bool {
        self.host.should_stop()
    }

    fn reserve(&self, bytes: usize) -> Result<(), Error> {
        self.host.reserve(self.bytes.saturating_add(bytes))
    }
}
