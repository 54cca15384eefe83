//! Checks on a PDF's bytes before hayro loads it. Loading decodes the streams that list objects
//! and those that hold them, and quietly rebuilds whatever it can of a truncated file.

use std::borrow::Cow;
use std::collections::HashSet;

use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::byte_reader::Reader;
use hayro::hayro_syntax::object::{Dict, MaybeRef, Name, Object, Stream};
use hayro::hayro_syntax::reader::{ReaderContext, ReaderExt};
use memchr::memmem;

use super::{corrupt, filters};
use crate::job::Stop;
use crate::{Error, ErrorKind};

/// For all such streams together, since hayro keeps each one that it has decoded.
const MAX_STRUCTURE_BYTES: usize = 64 << 20;
/// Each costs about 50 bytes in hayro's table.
const MAX_OBJECTS: usize = 2_000_000;
/// An encrypted stream cannot be measured before loading. This much deflates to 256 MiB at most.
const MAX_ENCRYPTED_BYTES: usize = 240 << 10;

pub(super) fn check(bytes: &[u8], stop: Stop<'_>) -> Result<(), Error> {
    let end = memmem::rfind(bytes, b"%%EOF");
    if end.is_none_or(|end| memmem::find(&bytes[end..], b" obj").is_some()) {
        return Err(corrupt("its end is missing"));
    }
    let streams = find_streams(bytes, stop)?;
    let (mut total_bytes, mut total_objects) = (0, 0);
    let mut measure = |found: &Found<'_>| {
        let data = Cow::Borrowed(found.data);
        let length = filters::unpack(&found.stream, data, MAX_STRUCTURE_BYTES, stop)?.data.len();
        total_bytes += length;
        if total_bytes > MAX_STRUCTURE_BYTES { Err(too_many_objects()) } else { Ok(length) }
    };

    let mut containers = HashSet::new();
    let mut is_encrypted = false;
    for found in &streams {
        let Some(widths) = found.stream.dict().get::<[u8; 3]>("W") else { continue };
        let widths = widths.map(usize::from);
        total_objects += measure(found)? / widths.iter().sum::<usize>().max(1);
        if total_objects > MAX_OBJECTS {
            return Err(too_many_objects());
        }
        is_encrypted |= found.stream.dict().contains_key("Encrypt");
        containers.extend(container_numbers(&found.stream, widths));
    }

    for found in &streams {
        let dict = found.stream.dict();
        let is_labelled = dict.get::<Name<'_>>("Type").as_deref() == Some(b"ObjStm");
        if !is_labelled && !containers.contains(&found.number) {
            continue;
        }
        if has_indirect_filter(dict) {
            return Err(corrupt("the filter of an object stream is not stated in place"));
        }
        if !is_encrypted {
            measure(found)?;
        } else if !is_bounded_unseen(&found.stream) {
            return Err(too_many_objects());
        }
    }
    Ok(())
}

struct Found<'a> {
    number: u64,
    stream: Stream<'a>,
    /// All that could be the stream's data.
    data: &'a [u8],
}

/// Every stream in the file, whether or not its table of objects leads there.
fn find_streams<'a>(bytes: &'a [u8], stop: Stop<'_>) -> Result<Vec<Found<'a>>, Error> {
    let mut streams = Vec::new();
    for keyword in memmem::find_iter(bytes, b"obj") {
        let Some(number) = object_number(&bytes[..keyword]) else { continue };
        stop.check()?;
        let mut reader = Reader::new_with(bytes, keyword + 3);
        reader.skip_white_spaces_and_comments();
        let Some(stream) = reader.read_indirect::<Stream<'_>>(&ReaderContext::dummy()) else {
            continue;
        };
        let Cow::Borrowed(mut data) = stream.raw_data() else { continue };
        // A length that is stated elsewhere is not known yet. Compressed data marks its own end.
        if stream.dict().get_ref("Length").is_some() && !stream.filters().is_empty() {
            data = &bytes[data.as_ptr().addr() - bytes.as_ptr().addr()..];
        }
        if streams.len() == MAX_OBJECTS / 4 {
            return Err(too_many_objects());
        }
        streams.push(Found { number, stream, data });
    }
    Ok(streams)
}

/// The 12 of a text that ends in `12 0 `.
fn object_number(before: &[u8]) -> Option<u64> {
    let mut rest = before;
    let mut last_number = || {
        let end = rest.iter().rposition(|byte| !byte.is_ascii_whitespace() && *byte != 0)? + 1;
        let start =
            rest[..end].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
        let number = str::from_utf8(&rest[start..end]).ok()?.parse::<u64>().ok();
        rest = &rest[..start];
        number
    };
    last_number().and_then(|_generation| last_number())
}

/// The objects that a cross-reference stream, already measured, says hold other objects.
fn container_numbers(list: &Stream<'_>, [kind, number, index]: [usize; 3]) -> Vec<u64> {
    if kind == 0 {
        return Vec::new();
    }
    // hayro reads one byte for the kind, whatever width is stated.
    let entries = list.decoded_data().unwrap_or_default();
    let contained = entries.chunks_exact(1 + number + index).filter(|entry| entry[0] == 2);
    let value = |field: &[u8]| field.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    contained.map(|entry| value(&entry[1..=number])).collect()
}

fn has_indirect_filter(dict: &Dict<'_>) -> bool {
    ["F", "Filter"].iter().any(|key| match dict.get_raw::<Object<'_>>(key) {
        Some(MaybeRef::Ref(_)) => true,
        Some(MaybeRef::NotRef(Object::Array(filters))) => {
            filters.raw_iter().any(|filter| filter.as_obj_ref().is_some())
        }
        _ => false,
    })
}

fn is_bounded_unseen(stream: &Stream<'_>) -> bool {
    match *stream.filters() {
        [] => true,
        [Filter::FlateDecode] => stream.raw_data().len() <= MAX_ENCRYPTED_BYTES,
        _ => false,
    }
}

fn too_many_objects() -> Error {
    ErrorKind::TooLarge.because(format_args!(
        "the PDF's objects are over the limit of {MAX_OBJECTS} in number or {} MiB in size",
        MAX_STRUCTURE_BYTES >> 20
    ))
}
