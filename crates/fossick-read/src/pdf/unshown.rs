//! The text that a PDF holds outside its pages' drawing: every string of every object, and the
//! streams of metadata, scripts, XFA forms and attached files.

use std::collections::HashSet;

use fossick_text::{Encoding, decode_file, is_binary_file};
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Dict, MaybeRef, Name, Object, ObjectIdentifier, Stream};

use super::budget::PdfBudget;
use super::text::is_hidden_annotation;
use super::{catch_panic, filters, strings};
use crate::writer::Writer;
use crate::{Cause, ErrorKind, Halt, Unshown};

/// hayro sorts a list of all the objects.
const LISTED_OBJECT_BYTES: usize = 32;
/// An invalid byte becomes three of UTF-8.
const MAX_DECODED_PER_BYTE: usize = 3;
/// Real dictionaries nest a few deep.
const MAX_DEPTH: usize = 64;
/// Keys whose values are codes, or describe fonts, colours and signatures.
#[rustfmt::skip]
const CODED_KEYS: [&str; 20] = [
    "ID", "IDTree", "NM", "O", "U", "OE", "UE", "Perms", "Cert", "CheckSum", "DA", "DS", "Lang",
    "CIDSystemInfo", "CharSet", "Style", "FontFamily", "ColorSpace", "Limits", "Encrypt",
];
/// Keys of annotations, fields and links whose values the text of a page usually has.
const SHOWN_KEYS: [&str; 10] =
    ["Contents", "RC", "T", "V", "RV", "Opt", "CA", "URI", "ActualText", "D"];

/// Call once the pages have been written.
pub(super) fn write(pdf: &Pdf, budget: &PdfBudget<'_>, out: &mut Writer<'_>) -> Result<(), Halt> {
    let _held = budget.hold(pdf.len() * LISTED_OBJECT_BYTES)?;
    let mut walk = Walk { budget, out, streams: HashSet::new() };
    let walked = catch_panic(|| {
        let top = Context { key: "", owner: "", is_hidden: false, depth: 0 };
        Ok(pdf.objects().into_iter().try_for_each(|object| walk.object(object, top)))
    });
    walked.unwrap_or_else(|_| out.unshown("metadata", Unshown::Unsearched(Cause::Unreadable)))
}

struct Walk<'a, 'w> {
    budget: &'a PdfBudget<'a>,
    out: &'a mut Writer<'w>,
    /// Those that have been given. Many objects can refer to one.
    streams: HashSet<ObjectIdentifier>,
}

/// Where an object stands.
#[derive(Clone, Copy)]
struct Context<'c> {
    /// That of the innermost dictionary.
    key: &'c str,
    /// What that dictionary is, such as `a bookmark`, if that is known.
    owner: &'c str,
    /// It is in an annotation that viewers do not show, or in a password field.
    is_hidden: bool,
    depth: usize,
}

impl Walk<'_, '_> {
    /// References are not followed, since every object has its own turn.
    fn object(&mut self, object: Object<'_>, context: Context<'_>) -> Result<(), Halt> {
        self.budget.check_stop()?;
        let context = Context { depth: context.depth + 1, ..context };
        match object {
            _ if context.depth > MAX_DEPTH => Ok(()),
            Object::String(string) => self.string(&strings::decode(&string), context),
            Object::Dict(dict) => self.dict(&dict, context),
            Object::Stream(stream) => self.dict(stream.dict(), context),
            Object::Array(array) => array.raw_iter().try_for_each(|item| match item {
                MaybeRef::NotRef(item) => self.object(item, context),
                MaybeRef::Ref(_) => Ok(()),
            }),
            _ => Ok(()),
        }
    }

    fn dict(&mut self, dict: &Dict<'_>, context: Context<'_>) -> Result<(), Halt> {
        let is_hidden = context.is_hidden || is_hidden_annotation(dict);
        let owner = describe(dict).unwrap_or(context.owner);
        for (name, value) in dict.entries() {
            let key = name.as_str();
            match key {
                _ if CODED_KEYS.contains(&key) => continue,
                "Metadata" => self.streams_at(dict, key, "the XMP metadata")?,
                "JS" => self.streams_at(dict, key, "a script")?,
                "XFA" => self.streams_at(dict, key, "the XFA form")?,
                "V" | "RC" | "RV" if is_hidden => self.streams_at(dict, key, owner)?,
                "EF" => self.attachment(dict)?,
                _ => {}
            }
            if let MaybeRef::NotRef(value) = value {
                self.object(value, Context { key, owner, is_hidden, ..context })?;
            }
        }
        Ok(())
    }

    fn string(&mut self, text: &str, context: Context<'_>) -> Result<(), Halt> {
        // Palettes, keys and signatures are strings too.
        if text.contains(|it: char| it.is_control() && !it.is_whitespace()) {
            return Ok(());
        }
        let place = match context {
            Context { key: "", .. } => "a string".to_owned(),
            Context { key, owner: "", .. } => format!("the /{key} entry"),
            Context { key, owner, .. } => format!("the /{key} of {owner}"),
        };
        // A string that is an object of its own may be the value of any key.
        let is_shown =
            (SHOWN_KEYS.contains(&context.key) || context.key.is_empty()) && !context.is_hidden;
        self.out.unshown(&place, if is_shown { Unshown::Stored(text) } else { Unshown::Text(text) })
    }

    fn attachment(&mut self, file: &Dict<'_>) -> Result<(), Halt> {
        let name = strings::file_name_of(Object::Dict(file.clone())).unwrap_or_default();
        let place = format!("the attached file \"{}\"", strings::on_one_line(&name));
        let versions = file.get::<Dict<'_>>("EF").unwrap_or_default();
        versions.keys().try_for_each(|key| self.streams_at(&versions, key.as_str(), &place))
    }

    /// Gives the stream at `key`, or those in a list there.
    fn streams_at(&mut self, dict: &Dict<'_>, key: &str, place: &str) -> Result<(), Halt> {
        match dict.get(key) {
            Some(Object::Stream(stream)) => self.stream(&stream, place),
            Some(Object::Array(list)) => {
                list.filter_iter::<Stream<'_>>().try_for_each(|stream| self.stream(&stream, place))
            }
            _ => Ok(()),
        }
    }

    fn stream(&mut self, stream: &Stream<'_>, place: &str) -> Result<(), Halt> {
        if !self.streams.insert(stream.obj_id()) {
            return Ok(());
        }
        let unpacked = match filters::decode(stream, self.budget) {
            Err(error) if error.kind() == ErrorKind::Stopped => return Err(error.into()),
            Ok(unpacked) if !unpacked.is_damaged => unpacked,
            _ => return self.out.unshown(place, Unshown::Unsearched(Cause::Unreadable)),
        };
        if is_binary_file(&unpacked.data, Encoding::UTF_8) || unpacked.data.starts_with(b"%PDF-") {
            return self.out.unshown(place, Unshown::Unsearched(Cause::BinaryFile));
        }
        let _held = self.budget.hold(unpacked.data.len() * MAX_DECODED_PER_BYTE)?;
        self.out.unshown(place, Unshown::Text(&decode_file(&unpacked.data, Encoding::UTF_8)))
    }
}

fn describe(dict: &Dict<'_>) -> Option<&'static str> {
    let has = |key| dict.contains_key(key);
    if has("FT") || dict.get::<Name<'_>>("Subtype").as_deref() == Some(b"Widget") {
        Some("a form field")
    } else if has("Subtype") && has("Rect") {
        Some("an annotation")
    } else if has("Title") && has("Parent") {
        Some("a bookmark")
    } else if ["Producer", "Creator", "Author", "Keywords", "CreationDate"].into_iter().any(has) {
        Some("the metadata")
    } else {
        None
    }
}
