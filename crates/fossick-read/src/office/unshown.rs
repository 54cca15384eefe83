//! The text of every part of an office file, whether its reader shows that part or not.
//!
//! This is a pass of its own, and knows little of the formats, so that it also finds what a reader
//! passes over unawares. What the reader is likely to have shown is given as [`Unshown::Stored`].

use std::mem::take;

use fossick_text::{Encoding, decode_file, is_binary_file};
use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::package::Package;
use crate::writer::Writer;
use crate::{Cause, Error, ErrorKind, Halt, Unshown};

/// All the parts together, with those of embedded files. This bounds time, as the limit on one does.
const MAX_TOTAL_BYTES: usize = 1 << 30;
/// A part that is not XML is held with its decoded text.
const MEMORY_PER_BYTE: usize = 4;
/// A paragraph that has gathered this much is given as it stands, so that memory stays flat.
const MAX_GATHERED_BYTES: usize = 1 << 20;

const XML_EXTENSIONS: [&str; 5] = ["xml", "rels", "vml", "svg", "psmdcp"];
#[rustfmt::skip]
const MEDIA_EXTENSIONS: [&str; 24] = [
    "png", "jpg", "jpeg", "jfif", "gif", "bmp", "tif", "tiff", "webp", "wdp", "emf", "wmf", "emz",
    "wmz", "mp3", "m4a", "wav", "wma", "mp4", "mov", "avi", "wmv", "odttf", "fntdata",
];
/// The roots of parts that have only formatting, whose names would match many ordinary words.
#[rustfmt::skip]
const FORMATTING_ROOTS: [&str; 13] = [
    "Types", "styles", "styleSheet", "theme", "themeOverride", "fonts", "calcChain", "tblStyleLst",
    "layoutDef", "colorsDef", "styleDef", "chartStyle", "colorStyle",
];
/// Folders whose parts repeat what is shown, or hold the same prompts in every file.
const REPEATING_FOLDERS: [&str; 6] = [
    "/slideLayouts/",
    "/slideMasters/",
    "/notesMasters/",
    "/handoutMasters/",
    "/diagrams/",
    "/threadedComments/",
];
/// Elements whose text is a position or a setting.
#[rustfmt::skip]
const SETTINGS: [&str; 15] = [
    "posOffset", "align", "col", "colOff", "row", "rowOff", "pctWidth", "pctHeight", "formatCode",
    "tableStyleId", "attrName", "Anchor", "Row", "Column", "AutoFill",
];
/// Attributes that hold a person's words, and that no reader shows.
#[rustfmt::skip]
const WORDED_ATTRIBUTES: [&str; 17] = [
    "title", "tooltip", "instr", "prompt", "promptTitle", "error", "errorTitle", "comment",
    "description", "displayName", "displayText", "userId", "userName", "connection", "command",
    "url", "sourceFile",
];
/// Elements whose name or value is a person's words, and that no reader shows.
#[rustfmt::skip]
const WORDED_ELEMENTS: [&str; 16] = [
    "docVar", "tag", "alias", "listItem", "helpText", "statusText", "tblCaption", "tblDescription",
    "bookmarkStart", "definedName", "property", "section", "cmAuthor", "author", "person", "s",
];

/// Call once the file's reader is done.
pub(super) fn write(package: &mut Package<'_>, out: &mut Writer<'_>) -> Result<(), Halt> {
    Parts { out, bytes_left: MAX_TOTAL_BYTES }.write_all(package, None)
}

struct Parts<'o, 'w> {
    out: &'o mut Writer<'w>,
    bytes_left: usize,
}

impl Parts<'_, '_> {
    /// `outer` is the part that holds `package`, if that is an embedded file.
    fn write_all(&mut self, package: &mut Package<'_>, outer: Option<&str>) -> Result<(), Halt> {
        for part in package.part_names() {
            let place = outer.unwrap_or(&part);
            match self.write_part(package, &part, outer) {
                Err(Halt::Failed(error))
                    if !matches!(error.kind(), ErrorKind::Stopped | ErrorKind::Io) =>
                {
                    self.out.unshown(place, Unshown::Unsearched(Cause::Unreadable))?;
                }
                result => result?,
            }
        }
        Ok(())
    }

    fn write_part(
        &mut self,
        package: &mut Package<'_>,
        part: &str,
        outer: Option<&str>,
    ) -> Result<(), Halt> {
        let extension = part.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
        if MEDIA_EXTENSIONS.contains(&&*extension) || part.contains("/printerSettings/") {
            return Ok(());
        }
        let place = outer.unwrap_or(part);
        let Some(bytes_left) = self.bytes_left.checked_sub(package.size(part)) else {
            return self.out.unshown(place, Unshown::Unsearched(Cause::Unreadable));
        };
        self.bytes_left = bytes_left;
        let is_shown =
            package.was_read(part) || REPEATING_FOLDERS.iter().any(|it| part.contains(it));
        package.forget(part);
        if XML_EXTENSIONS.contains(&&*extension) {
            let is_data = part.starts_with("customXml/") || part.contains("/webextensions/");
            let mut text = XmlText { is_shown, is_data, ..XmlText::default() };
            let mut xml = package.stream(part)?;
            while text.take_event(xml.next_event()?, place, self.out)? {}
            return Ok(());
        }
        let bytes = package.bytes(part, MEMORY_PER_BYTE)?;
        if bytes.starts_with(b"PK\x03\x04") && outer.is_none() {
            let embedded = fossick_text::FileSource::Memory(bytes.into());
            return self.write_all(&mut Package::open(&embedded, package.memory)?, Some(part));
        }
        if is_binary_file(&bytes, Encoding::UTF_8) {
            return self.out.unshown(place, Unshown::Unsearched(Cause::BinaryFile));
        }
        let text = decode_file(&bytes, Encoding::UTF_8);
        self.out.unshown(place, piece(&text, is_shown && !text.starts_with("{\\rtf")))
    }
}

fn piece(text: &str, is_shown: bool) -> Unshown<'_> {
    if is_shown { Unshown::Stored(text) } else { Unshown::Text(text) }
}

/// Gathers the text of one XML part.
#[derive(Default)]
struct XmlText {
    /// A reader shows the part.
    is_shown: bool,
    /// The part is in a vocabulary of its author's, so any attribute may matter.
    is_data: bool,
    has_root: bool,
    /// The text since the last tag.
    text: String,
    /// Editors split a word into runs at will, so each of these is joined until its paragraph ends.
    runs: String,
    deleted_runs: String,
    field_codes: String,
    /// How many of the open elements hold text that is deleted, moved away or phonetic.
    deleted_depth: usize,
    /// The open cell's value is only the index of a shared string.
    is_shared_cell: bool,
    /// The open element is a picture, whose description is shown.
    is_in_picture: bool,
    /// That of a drawing in Word, which comes before it is known whether that is a picture.
    description: String,
}

impl XmlText {
    /// Returns whether there is more to read.
    fn take_event(
        &mut self,
        event: Event<'_>,
        place: &str,
        out: &mut Writer<'_>,
    ) -> Result<bool, Halt> {
        let mut give = |piece: Unshown<'_>| out.unshown(place, piece);
        let gathered = [&self.text, &self.runs, &self.deleted_runs, &self.field_codes];
        if gathered.iter().any(|text| text.len() > MAX_GATHERED_BYTES) {
            self.close("p", &mut give)?;
        }
        match event {
            Event::Start(tag) => {
                let is_root = !std::mem::replace(&mut self.has_root, true);
                if is_root && FORMATTING_ROOTS.contains(&tag.local_name().as_ref()) {
                    return Ok(false);
                }
                give(Unshown::Text(&take(&mut self.text)))?;
                self.open(&tag, &mut give)?;
            }
            Event::End(tag) => self.close(tag.local_name().as_ref(), &mut give)?,
            Event::Text(text) => self.text += &text.xml10_content(),
            Event::CData(text) => self.text += &text.xml10_content(),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                self.text += unescape(&reference).as_deref().unwrap_or(&reference);
            }
            Event::Comment(text) => give(Unshown::Text(&text.xml10_content()))?,
            Event::Eof => {
                self.close("p", &mut give)?;
                return Ok(false);
            }
            _ => {}
        }
        Ok(true)
    }

    fn open(
        &mut self,
        tag: &BytesStart<'_>,
        give: &mut impl FnMut(Unshown<'_>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let element = tag.local_name();
        let element = element.as_ref();
        match element {
            "del" | "moveFrom" | "rPh" => self.deleted_depth += 1,
            "tab" | "br" | "cr" => self.current_runs().push(' '),
            "noBreakHyphen" => self.current_runs().push('-'),
            "c" => self.is_shared_cell = false,
            "pic" => {
                self.is_in_picture = true;
                give(piece(&take(&mut self.description), self.is_shown))?;
            }
            _ => {}
        }
        for attribute in tag.attributes().with_checks(false).flatten() {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|error| Error::corrupt("office file", error))?;
            let is_shown = match (element, attribute.key.local_name().as_ref()) {
                _ if attribute.key.as_ref().starts_with("xmlns") => continue,
                _ if self.is_data && element != "Relationship" => false,
                ("c", "t") => {
                    self.is_shared_cell = value == "s";
                    continue;
                }
                ("docPr", "descr") => {
                    self.description = value.into_owned();
                    continue;
                }
                (_, "descr") => self.is_in_picture,
                // The name of another part has none of these.
                (_, "Target") if value.contains([':', '\\', '?']) => true,
                ("ins" | "del" | "moveFrom" | "moveTo", "author") => false,
                (_, "author" | "alt" | "string" | "display" | "location") => true,
                ("listEntry" | "default" | "name" | "lvlText", "val") => true,
                (_, "name" | "val" | "v" | "value") if WORDED_ELEMENTS.contains(&element) => false,
                ("cNvPr" | "docPr", "name") if !is_default_name(&value) => false,
                ("tableColumn" | "table" | "cacheField" | "connection" | "sheet", "name") => true,
                (_, name) if WORDED_ATTRIBUTES.contains(&name) => false,
                _ => continue,
            };
            give(piece(&value, is_shown && self.is_shown))?;
        }
        Ok(())
    }

    fn close(
        &mut self,
        element: &str,
        give: &mut impl FnMut(Unshown<'_>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut text = take(&mut self.text);
        match element {
            "t" | "delText" => *self.current_runs() += &text,
            "instrText" | "delInstrText" => self.field_codes += &text,
            "v" if self.is_shared_cell => {}
            "v" | "text" => give(piece(&text, self.is_shown))?,
            // The properties list the titles of slides and sheets again.
            "lpstr" => give(Unshown::Stored(&text))?,
            _ if SETTINGS.contains(&element) && !self.is_data => {}
            _ => give(Unshown::Text(&text))?,
        }
        // The allocation serves the next element.
        text.clear();
        self.text = text;
        match element {
            "del" | "moveFrom" | "rPh" => self.deleted_depth = self.deleted_depth.saturating_sub(1),
            "pic" => self.is_in_picture = false,
            "p" | "si" | "is" | "text" => {
                give(piece(&take(&mut self.runs), self.is_shown))?;
                give(Unshown::Text(&take(&mut self.deleted_runs)))?;
                give(Unshown::Text(&take(&mut self.description)))?;
                let codes = take(&mut self.field_codes);
                give(piece(&codes, self.is_shown && codes.trim_start().starts_with("HYPERLINK")))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn current_runs(&mut self) -> &mut String {
        if self.deleted_depth > 0 { &mut self.deleted_runs } else { &mut self.runs }
    }
}

/// Such as `Picture 3`, which an editor gives to every shape.
fn is_default_name(name: &str) -> bool {
    name.rsplit_once(' ').is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}
