//! Jupyter notebooks, as lines of cells and outputs.

mod colors;
mod json;

use std::fs::File;

use fossick_text::Encoding;
use serde_json::value::RawValue;

use crate::job::Job;
use crate::{Error, Halt, Image, Kind, Remark, Section, SectionKind};
use json::{Bundle, Cell, Output, Text};

/// The file, its decoded text and its cells are all in memory at once.
const MAX_FILE_BYTES: u64 = 64 << 20;
const IMAGE_TYPES: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"];
/// The forms of one output, the most readable first.
const TEXT_TYPES: [&str; 4] = ["text/markdown", "text/plain", "text/latex", "text/html"];

pub(crate) fn read(file: &File, head: &[u8], job: &mut Job<'_>) -> Result<(), Halt> {
    let bytes = job.load(file, MAX_FILE_BYTES)?;
    let (encoding, bom_length) = Encoding::select(&bytes, job.encoding);
    let (text, met_invalid) = encoding.decode(&bytes[bom_length..]);
    let Some(cells) = json::parse(&text)? else {
        return crate::text::read(file, head, job);
    };
    job.out.start(Kind::Notebook)?;
    if met_invalid {
        job.out.remark(Remark::InvalidBytes(encoding.name()));
    }
    for (cell, number) in cells.iter().zip(1..) {
        CellWriter { job, number }.cell(cell, cells.len())?;
    }
    Ok(())
}

struct CellWriter<'a, 'j> {
    job: &'a mut Job<'j>,
    number: usize,
}

impl CellWriter<'_, '_> {
    fn cell(&mut self, cell: &Cell<'_>, total: usize) -> Result<(), Halt> {
        let run = cell.execution_count.map(|count| format!(", In [{count}]")).unwrap_or_default();
        let detail = Some(format!("{}{run}", cell.cell_type));
        let section = Section { detail, ..Section::new(SectionKind::Cell, self.number, total) };
        self.job.out.section(&section)?;
        self.lines(&cell.source.0)?;
        for (name, bundle) in cell.attachments.iter().flatten() {
            self.lines(&format!("--- Attachment {name} ---"))?;
            self.bundle(bundle)?;
        }
        cell.outputs.iter().flatten().try_for_each(|output| self.output(output))
    }

    fn output(&mut self, output: &Output<'_>) -> Result<(), Halt> {
        match output.output_type.as_str() {
            "stream" => {
                self.lines(&format!("--- Output ({}) ---", output.name))?;
                self.terminal_lines(&output.text.0)
            }
            "error" => {
                self.lines("--- Error ---")?;
                self.terminal_lines(&format!("{}: {}", output.ename, output.evalue))?;
                self.terminal_lines(&output.traceback.0)
            }
            _ => {
                self.lines("--- Output ---")?;
                self.bundle(&output.data)
            }
        }
    }

    /// Shows the best text form and the best image form, or else names the forms there are.
    fn bundle(&mut self, bundle: &Bundle<'_>) -> Result<(), Halt> {
        let first_of = |types: &[&'static str]| {
            types.iter().find_map(|&media_type| Some((media_type, *bundle.get(media_type)?)))
        };
        let (text, image) = (first_of(&TEXT_TYPES), first_of(&IMAGE_TYPES));
        if let Some((_, value)) = text {
            self.terminal_lines(&Text::parse(value)?)?;
        }
        if let Some((media_type, value)) = image {
            return self.image(media_type, value);
        }
        for media_type in bundle.keys().filter(|name| text.is_none() || !name.starts_with("text/"))
        {
            self.lines(&format!("[{media_type} not shown]"))?;
        }
        Ok(())
    }

    fn image(&mut self, media_type: &str, value: &RawValue) -> Result<(), Halt> {
        self.lines("[image]")?;
        if !self.job.out.wants_image() {
            return Ok(());
        }
        match decode_image(value, self.job) {
            Ok(image) => self.job.out.image(image),
            Err(error) => {
                self.job.host.check_stop()?;
                let what = format!("an {media_type} in cell {}, as {error}", self.number);
                self.job.out.remark(Remark::LeftOut(what));
                Ok(())
            }
        }
    }

    fn terminal_lines(&mut self, text: &str) -> Result<(), Halt> {
        self.lines(&colors::as_displayed(text))
    }

    fn lines(&mut self, text: &str) -> Result<(), Halt> {
        self.job.out.lines(text)
    }
}

fn decode_image(value: &RawValue, job: &Job<'_>) -> Result<Image, Error> {
    use base64::Engine;
    let mut encoded = Text::parse(value)?;
    encoded.retain(|character| !character.is_ascii_whitespace());
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(encoded)
        .map_err(|error| Error::corrupt("image", error))?;
    #[cfg(feature = "image")]
    return crate::picture::prepare(bytes, job.request.max_image_bytes, job.host);
    #[cfg(not(feature = "image"))]
    {
        let _ = (bytes, job);
        Err(Error::missing_feature("an image", "image"))
    }
}
