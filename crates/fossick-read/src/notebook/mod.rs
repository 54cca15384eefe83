//! Jupyter notebooks, as lines of cells and outputs.

mod colors;
mod json;

use std::fs::File;

use serde_json::value::RawValue;

use crate::job::{Job, Stop};
use crate::window::{self, Halt, Window};
use crate::{Error, Image, Kind, Outcome, Part};
use json::{Bundle, Cell, Output, Text};

/// The file, its decoded text and its cells are all in memory at once.
const MAX_FILE_BYTES: u64 = 64 << 20;
/// As many images as the pages of a PDF in one answer. The window ends before the next.
const MAX_IMAGES: usize = 20;
const IMAGE_TYPES: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"];
/// The forms of one output, the most readable first.
const TEXT_TYPES: [&str; 4] = ["text/markdown", "text/plain", "text/latex", "text/html"];

pub(crate) fn read(file: File, head: &[u8], job: &mut Job<'_>) -> Result<Outcome, Error> {
    let bytes = job.load(&file, MAX_FILE_BYTES)?;
    let (text, encoding, met_invalid) = job.encoding.decode(&bytes);
    let Some(cells) = json::parse(&text)? else {
        return crate::text::read(&file, head, job);
    };
    let mut outcome = job.begin(Kind::Notebook);
    let showed_replacement = window::show(job, &mut outcome, |window| {
        let mut writer = CellWriter { window, images: 0 };
        cells.iter().zip(1..).try_for_each(|(cell, number)| writer.cell(cell, number))
    })?;
    outcome.invalid_in_encoding = (showed_replacement && met_invalid).then(|| encoding.name());
    Ok(outcome)
}

struct CellWriter<'a, 'w, 'j> {
    window: &'a mut Window<'w, 'j>,
    images: usize,
}

impl CellWriter<'_, '_, '_> {
    fn cell(&mut self, cell: &Cell<'_>, number: usize) -> Result<(), Halt> {
        let run = cell.execution_count.map(|count| format!(", In [{count}]")).unwrap_or_default();
        self.lines(&format!("--- Cell {number} ({}{run}) ---", cell.cell_type))?;
        self.lines(&cell.source.0)?;
        for (name, bundle) in cell.attachments.iter().flatten() {
            self.lines(&format!("--- Attachment {name} ---"))?;
            self.bundle(bundle)?;
        }
        cell.outputs.iter().flatten().try_for_each(|output| self.output(output))?;
        self.window.flush();
        Ok(())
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

    /// Always one line, so that line numbers do not depend on which images are decoded.
    fn image(&mut self, media_type: &str, value: &RawValue) -> Result<(), Halt> {
        if self.window.is_open() && self.images == MAX_IMAGES {
            self.window.close();
        }
        if !self.window.is_open() {
            return self.window.write("\n");
        }
        let image = match decode_image(value, self.window.job.stop) {
            Ok(image) => image,
            Err(error) => return self.lines(&format!("[{media_type} not shown: {error}]")),
        };
        self.images += 1;
        let size = image.original_size;
        self.lines(&format!("[image, {}×{}]", size.width, size.height))?;
        if self.window.is_open() {
            self.window.flush();
            (self.window.job.emit)(Part::Image(image));
        }
        Ok(())
    }

    fn terminal_lines(&mut self, text: &str) -> Result<(), Halt> {
        self.lines(&colors::as_displayed(text))
    }

    fn lines(&mut self, text: &str) -> Result<(), Halt> {
        self.window.write(text)?;
        if text.is_empty() || text.ends_with('\n') { Ok(()) } else { self.window.write("\n") }
    }
}

fn decode_image(value: &RawValue, stop: Stop<'_>) -> Result<Image, Error> {
    use base64::Engine;
    let mut encoded = Text::parse(value)?;
    encoded.retain(|character| !character.is_ascii_whitespace());
    let bytes = base64::engine::general_purpose::STANDARD
        .decode(encoded)
        .map_err(|error| Error::corrupt("image", error))?;
    #[cfg(feature = "image")]
    return crate::picture::prepare(bytes, stop);
    #[cfg(not(feature = "image"))]
    {
        let _ = (bytes, stop);
        Err(Error::missing_feature("an image", "image"))
    }
}
