//! Writes each cell: its heading, its source as plain lines, and its outputs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

use super::json::{Join, Value};
use super::tree::Node;
use super::unshown::{self, Used};
use super::{NotebookHost, mime_bundle, terminal};
use crate::job::Job;
use crate::{Error, Halt, Host, Image, Remark, Section, SectionKind, Unshown};

/// How many copies of a text exist at once: in the parser's buffer, decoded, and without its colour
/// codes.
pub(super) const TEXT_COPIES: usize = 3;
/// Enough to work on an ordinary cell, so that the host is asked again only for a large one.
const USUAL_WORK_BYTES: usize = 1 << 20;
/// Markdown has six levels of headings.
const MAX_HEADING_LEVEL: usize = 6;

/// The keys of a value in each version of the format.
const SOURCE: &[&str] = &["source", "input", "code", "text"];
const COUNT: &[&str] = &["execution_count", "prompt_number"];
const STREAM_NAME: &[&str] = &["name", "stream"];
const ERROR_NAME: &[&str] = &["ename", "etype"];
const OUTPUT_TYPE: &[&str] = &["output_type"];

pub(super) struct CellWriter<'a, 'j> {
    job: &'a mut Job<'j>,
    host: NotebookHost<'j>,
    join: Join,
    /// The memory that is reserved for work on a cell, besides the notebook itself.
    work_bytes: usize,
    /// The current cell, from 1.
    number: usize,
}

impl<'a, 'j> CellWriter<'a, 'j> {
    pub(super) fn new(job: &'a mut Job<'j>, host: NotebookHost<'j>, join: Join) -> Self {
        Self { job, host, join, work_bytes: 0, number: 0 }
    }

    pub(super) fn write_all(&mut self, cells: &[&Node<'_>]) -> Result<(), Halt> {
        for cell in cells {
            self.number += 1;
            self.cell(cell, cells.len())?;
        }
        Ok(())
    }

    fn reserve_at_least(&mut self, bytes: usize) -> Result<(), Error> {
        if bytes >= self.work_bytes {
            self.work_bytes = bytes + USUAL_WORK_BYTES;
            self.host.reserve(self.work_bytes)?;
        }
        Ok(())
    }

    fn text(&mut self, owner: &Node<'_>, keys: &[&str], join: Join) -> Result<String, Error> {
        let Some(value) = owner.get(keys) else { return Ok(String::new()) };
        self.reserve_at_least(value.size() * TEXT_COPIES)?;
        Ok(value.text(join))
    }

    fn cell(&mut self, cell: &Node<'_>, total: usize) -> Result<(), Halt> {
        let mut kind = cell.string(&["cell_type"]);
        let mut source = self.text(cell, SOURCE, self.join)?;
        if kind == "heading" {
            let level = cell.string(&["level"]).parse().unwrap_or(1).min(MAX_HEADING_LEVEL);
            kind = "markdown".into();
            source = format!("{} {source}", "#".repeat(level));
        }
        let count = cell.string(COUNT);
        let detail = if count.is_empty() { kind } else { format!("{kind}, In [{count}]") };
        let section = Section::new(SectionKind::Cell, self.number, total);
        self.job.out.section(&Section { detail: Some(detail), ..section })?;
        self.job.out.lines(&source)?;
        drop(source);
        for (name, bundle) in cell.child("attachments").into_iter().flat_map(|it| &it.children) {
            self.job.out.lines(&format!("--- Attachment {name} ---"))?;
            self.display(bundle)?;
        }
        for output in cell.items("outputs") {
            self.output(output)?;
        }
        let values = &[&["cell_type"], &["level"], SOURCE, COUNT];
        self.unshown(cell, Used { values, children: &["attachments", "outputs"] })
    }

    fn unshown(&mut self, node: &Node<'_>, used: Used<'_>) -> Result<(), Halt> {
        if !self.job.request.unshown {
            return Ok(());
        }
        self.reserve_at_least(node.largest_value() * TEXT_COPIES)?;
        unshown::write_rest(node, used, &format!("cell {}", self.number), &mut self.job.out)
    }

    fn output(&mut self, output: &Node<'_>) -> Result<(), Halt> {
        match output.string(OUTPUT_TYPE).as_str() {
            "stream" => {
                let name = output.string(STREAM_NAME);
                let name = if name.is_empty() { "stdout" } else { &name };
                self.job.out.lines(&format!("--- Output ({name}) ---"))?;
                self.terminal_lines(output, "text", self.join)?;
                self.unshown(
                    output,
                    Used { values: &[OUTPUT_TYPE, STREAM_NAME, &["text"]], children: &[] },
                )
            }
            "error" | "pyerr" => {
                let name = output.string(ERROR_NAME);
                self.job.out.write(&format!("--- Error ---\n{name}: "))?;
                self.terminal_lines(output, "evalue", Join::AsIs)?;
                self.terminal_lines(output, "traceback", Join::AsLines)?;
                let values = &[OUTPUT_TYPE, ERROR_NAME, &["evalue"], &["traceback"]];
                self.unshown(output, Used { values, children: &[] })
            }
            _ => {
                self.job.out.lines("--- Output ---")?;
                // Before version 4, the bundle's keys are in the output itself.
                let Some(bundle) = output.child("data") else { return self.display(output) };
                self.display(bundle)?;
                self.unshown(output, Used { values: &[OUTPUT_TYPE, COUNT], children: &["data"] })
            }
        }
    }

    fn terminal_lines(&mut self, output: &Node<'_>, key: &str, join: Join) -> Result<(), Halt> {
        let (text, lost) = terminal::split(&self.text(output, &[key], join)?);
        if self.job.request.unshown && !lost.is_empty() {
            let place = format!("the overwritten output of cell {}", self.number);
            self.job.out.unshown(&place, Unshown::Text(&lost))?;
        }
        self.job.out.lines(&text)
    }

    fn display(&mut self, bundle: &Node<'_>) -> Result<(), Halt> {
        self.reserve_at_least(mime_bundle::text_memory(bundle))?;
        let text = mime_bundle::text(bundle, self.join, &self.host)?;
        self.job.out.lines(&text)?;
        if self.job.request.unshown {
            let word_bytes = text.len() * unshown::WORD_SET_PER_BYTE;
            self.reserve_at_least(word_bytes + bundle.largest_value() * TEXT_COPIES)?;
            let owner = format!("cell {}", self.number);
            unshown::write_forms(bundle, &text, self.join, &owner, &mut self.job.out)?;
        }
        drop(text);
        let Some(encoded) = mime_bundle::image(bundle) else { return Ok(()) };
        self.job.out.lines("[image]")?;
        if !self.job.out.wants_image() {
            return Ok(());
        }
        self.reserve_at_least(encoded.size() * TEXT_COPIES)?;
        let image = self.decode_image(encoded);
        // Decoding has replaced the reservation with its own.
        self.work_bytes = 0;
        match image {
            Ok(image) => self.job.out.image(image),
            Err(error) => {
                self.host.check_stop()?;
                let what = format!("an image in cell {}, as {error}", self.number);
                self.job.out.remark(Remark::LeftOut(what));
                Ok(())
            }
        }
    }

    fn decode_image(&self, value: Value<'_>) -> Result<Image, Error> {
        let mut encoded = value.text(Join::AsIs).into_bytes();
        encoded.retain(|byte| !byte.is_ascii_whitespace());
        let bytes =
            STANDARD_PAD_INDIFFERENT.decode(encoded).map_err(|it| Error::corrupt("image", it))?;
        #[cfg(feature = "image")]
        return crate::picture::prepare(bytes, self.job.request.max_image_bytes, &self.host);
        #[cfg(not(feature = "image"))]
        {
            drop(bytes);
            Err(Error::missing_feature("an image", "image"))
        }
    }
}
