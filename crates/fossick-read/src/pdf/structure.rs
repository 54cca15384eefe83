//! Checks on a PDF's bytes before hayro loads it. Loading decodes the streams that list objects
//! and those that hold them, and quietly rebuilds whatever it can of a truncated file.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::byte_reader::Reader;
use hayro::hayro_syntax::object::{Dict, MaybeRef, Name, Object, Stream};
use hayro::hayro_syntax::reader::{ReaderContext, ReaderExt};
use memchr::memmem;

use super::budget::{Held, PdfBudget};
use super::decrypt::Lock;
use super::filters::Want;
use super::{corrupt, filters};
use crate::{Error, ErrorKind};

/// For all such streams together, since hayro keeps each one that it has decoded.
const MAX_STRUCTURE_BYTES: usize = 64 << 20;
/// Their table then takes about 200 MB at most.
const MAX_OBJECTS: usize = 2_000_000;
/// An entry of hayro's table, which grows by doubling.
const OBJECT_BYTES: usize = 100;
/// A stream's parsed dictionary.
const STREAM_BYTES: usize = 1 << 10;
/// For the streams that cannot be decrypted before loading. This much inflates to 256 MiB at most.
const MAX_UNSEEN_BYTES: usize = 240 << 10;
/// A real file has one, however often it was updated.
const MAX_LOCKS: usize = 4;

/// Gives the memory that loading the file will take, beside its bytes.
pub(super) fn check(bytes: &[u8], budget: &PdfBudget<'_>) -> Result<usize, Error> {
    let end = memmem::rfind(bytes, b"%%EOF");
    if end.is_none_or(|end| memmem::find(&bytes[end..], b" obj").is_some()) {
        return Err(corrupt("its end is missing"));
    }
    let mut held = budget.hold_nothing();
    let (streams, plain_objects) = find_streams(bytes, &mut held, budget)?;
    let (mut total_bytes, mut total_objects) = (0, 0);
    let mut measure = |stream: &Stream<'_>, data: &[u8]| {
        let unpacked =
            filters::unpack(stream, data.into(), Want::Length, MAX_STRUCTURE_BYTES, budget)?;
        if unpacked.codec.is_some() {
            return Err(corrupt("its objects are compressed as an image"));
        }
        total_bytes += unpacked.length;
        if total_bytes > MAX_STRUCTURE_BYTES {
            Err(too_many_objects())
        } else {
            Ok(unpacked.length)
        }
    };

    let mut containers = HashSet::new();
    for found in &streams {
        let Some(widths) = found.stream.dict().get::<[u8; 3]>("W") else { continue };
        let widths = widths.map(usize::from);
        let length = measure(&found.stream, found.data)?;
        total_objects += length / widths.iter().sum::<usize>().max(1);
        if total_objects > MAX_OBJECTS {
            return Err(too_many_objects());
        }
        let _held = budget.hold(2 * length)?;
        containers.extend(container_numbers(&found.stream, widths));
    }

    let mut holders = Vec::new();
    for found in &streams {
        let dict = found.stream.dict();
        let is_labelled = dict.get::<Name<'_>>("Type").as_deref() == Some(b"ObjStm");
        if !is_labelled && !containers.contains(&found.number) {
            continue;
        }
        if has_indirect_filter(dict) {
            return Err(corrupt("the filter of an object stream is not stated in place"));
        }
        // Even in an encrypted file a stream may be plain. One that is not breaks off at once.
        measure(&found.stream, found.data)?;
        holders.push(found);
    }
    if holders.is_empty() {
        return Ok(loaded_bytes(total_bytes, total_objects + plain_objects));
    }

    for lock in find_locks(bytes, &streams, budget)? {
        let mut left = holders.clone();
        while !left.is_empty() {
            budget.check_stop()?;
            // An update can use a number again, and one file holds each number once.
            let mut round = BTreeMap::new();
            left = left
                .into_iter()
                .filter_map(|found| round.insert(found.number as u32, found))
                .collect();
            let data: BTreeMap<_, _> =
                round.iter().map(|(&number, found)| (number, found.stated_data)).collect();
            let length = data.values().map(|data| data.len()).sum::<usize>();
            if length > MAX_STRUCTURE_BYTES {
                return Err(too_many_objects());
            }
            let _held = budget.hold(2 * length)?;
            let plain = match lock.open(&data) {
                Ok(plain) => plain,
                Err(_) if is_bounded_unseen(&holders) => break,
                Err(error) => return Err(super::explain(error)),
            };
            for (found, data) in round.values().zip(&plain) {
                measure(&found.stream, data)?;
            }
        }
    }
    Ok(loaded_bytes(total_bytes, total_objects + plain_objects))
}

/// hayro inflates each stream into a buffer that doubles.
fn loaded_bytes(inflated_bytes: usize, objects: usize) -> usize {
    2 * inflated_bytes + objects * OBJECT_BYTES
}

/// Every way in which a trailer says that the file is encrypted.
fn find_locks<'a>(
    bytes: &'a [u8],
    streams: &[Found<'a>],
    budget: &PdfBudget<'_>,
) -> Result<Vec<Lock<'a>>, Error> {
    let dict_at = |start: usize| {
        let mut reader = Reader::new_with(bytes, start);
        reader.skip_white_spaces_and_comments();
        reader.read_with_context::<Dict<'a>>(&ReaderContext::dummy())
    };
    let trailers =
        memmem::find_iter(bytes, b"trailer").filter_map(|at| dict_at(at + b"trailer".len()));
    let mut locks = Vec::new();
    for trailer in trailers.chain(streams.iter().map(|found| found.stream.dict().clone())) {
        budget.check_stop()?;
        let settings = match trailer.get_raw::<Dict<'a>>("Encrypt") {
            None => continue,
            Some(MaybeRef::NotRef(settings)) => vec![settings],
            Some(MaybeRef::Ref(id)) => memmem::find_iter(bytes, b"obj")
                .filter(|&at| object_number(&bytes[..at]) == Some(id.obj_number.into()))
                .filter_map(|at| dict_at(at + b"obj".len()))
                .take(MAX_LOCKS + 1)
                .collect(),
        };
        for lock in settings.iter().map(|settings| Lock::new(settings, &trailer)) {
            if !locks.contains(&lock) {
                locks.push(lock);
            }
        }
        if locks.len() > MAX_LOCKS {
            return Err(corrupt("it is encrypted in several ways"));
        }
    }
    Ok(locks)
}

struct Found<'a> {
    number: u64,
    stream: Stream<'a>,
    /// All that could be the stream's data.
    data: &'a [u8],
    /// Its data up to its stated length, or else to `endstream`.
    stated_data: &'a [u8],
}

/// Every stream in the file, whether or not its table of objects leads there, and the
/// number of objects that are in no object stream.
fn find_streams<'a>(
    bytes: &'a [u8],
    held: &mut Held<'_>,
    budget: &PdfBudget<'_>,
) -> Result<(Vec<Found<'a>>, usize), Error> {
    let (mut streams, mut objects) = (Vec::new(), 0);
    for keyword in memmem::find_iter(bytes, b"obj") {
        let Some(number) = object_number(&bytes[..keyword]) else { continue };
        budget.check_stop()?;
        objects += 1;
        let mut reader = Reader::new_with(bytes, keyword + 3);
        reader.skip_white_spaces_and_comments();
        let Some(stream) = reader.read_indirect::<Stream<'_>>(&ReaderContext::dummy()) else {
            continue;
        };
        let Cow::Borrowed(stated_data) = stream.raw_data() else { continue };
        let mut data = stated_data;
        // A length that is stated elsewhere is not known yet. Compressed data marks its own end.
        if stream.dict().get_ref("Length").is_some() && !stream.filters().is_empty() {
            data = &bytes[data.as_ptr().addr() - bytes.as_ptr().addr()..];
        }
        if streams.len() == MAX_OBJECTS / 4 {
            return Err(too_many_objects());
        }
        held.add(STREAM_BYTES)?;
        streams.push(Found { number, stream, data, stated_data });
    }
    Ok((streams, objects))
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

fn is_bounded_unseen(streams: &[&Found<'_>]) -> bool {
    streams.iter().all(|found| matches!(*found.stream.filters(), [] | [Filter::FlateDecode]))
        && streams.iter().map(|found| found.stated_data.len()).sum::<usize>() <= MAX_UNSEEN_BYTES
}

fn too_many_objects() -> Error {
    ErrorKind::TooLarge.because(format_args!(
        "the PDF's objects are over the limit of {MAX_OBJECTS} in number or {} MiB in size",
        MAX_STRUCTURE_BYTES >> 20
    ))
}
