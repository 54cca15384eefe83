//! Undoing a stream's compression under a cap, to read it or to learn what hayro would
//! allocate for it.

use std::borrow::Cow;

use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::byte_reader::Reader;
use hayro::hayro_syntax::object::{Array, Dict, Object, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::reader::{ReaderContext, ReaderExt};
use zlib_rs::{Inflate, InflateFlush, Status};

use super::budget::{Held, PdfBudget};
use super::corrupt;
use super::page_cost::{MAX_KEPT_BYTES, MAX_STREAM_BYTES, too_much_kept};
use crate::{Error, ErrorKind};

/// Real streams have one or two.
const MAX_FILTERS: usize = 4;
/// Deflate's window, and the step in which output is made.
const STEP_BYTES: usize = 32 << 10;

pub(super) struct Unpacked<'a> {
    /// Empty if only its length was wanted.
    pub(super) data: Cow<'a, [u8]>,
    pub(super) length: usize,
    /// What hayro takes to decode this far. It inflates into a buffer that doubles.
    pub(super) buffer_bytes: usize,
    /// The image codec that `data` is still in.
    pub(super) codec: Option<Filter>,
    /// The compressed data broke off at an error.
    pub(super) is_damaged: bool,
    held: Held<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Want {
    Data,
    /// The data is kept only if it is in an image codec.
    Length,
}

pub(super) fn measure<'a>(
    stream: &Stream<'a>,
    max_bytes: usize,
    budget: &'a PdfBudget<'a>,
) -> Result<Unpacked<'a>, Error> {
    unpack(stream, stream.raw_data(), Want::Length, max_bytes, budget)
}

/// The data of a stream that is no image, as far as it is sound.
pub(super) fn decode<'a>(
    stream: &Stream<'a>,
    budget: &'a PdfBudget<'a>,
) -> Result<Unpacked<'a>, Error> {
    let mut unpacked = unpack(stream, stream.raw_data(), Want::Data, MAX_STREAM_BYTES, budget)?;
    let last = stream.filters().len().saturating_sub(1);
    if unpacked.codec.is_some() || has_predictor(stream, last) {
        unpacked.held.add(unpacked.buffer_bytes)?;
        unpacked.data = stream.decoded_data().unwrap_or_default();
    }
    Ok(unpacked)
}

/// The streams of a page's own drawing. It may list one many times.
pub(super) fn content_streams<'a>(page: &Page<'a>) -> impl Iterator<Item = Stream<'a>> {
    let only = page.raw().get::<Stream<'a>>("Contents");
    let list = page.raw().get::<Array<'a>>("Contents").unwrap_or_default();
    let xref = page.xref();
    only.into_iter().chain(list.raw_iter().filter_map(|it| xref.get(it.as_obj_ref()?.into())))
}

/// A page's own drawing. hayro's `page_stream` would keep it until the file is closed.
pub(super) fn page_content<'a>(
    page: &Page<'a>,
    budget: &'a PdfBudget<'a>,
) -> Result<(Vec<u8>, Held<'a>), Error> {
    let (mut content, mut held) = (Vec::new(), budget.hold_nothing());
    for stream in content_streams(page) {
        let unpacked = decode(&stream, budget)?;
        unpacked.check_is_sound()?;
        if content.len() + unpacked.length > MAX_KEPT_BYTES {
            return Err(too_much_kept());
        }
        held.add(unpacked.length + 1)?;
        if content.is_empty() {
            content = unpacked.data.into_owned();
        } else {
            content.push(b' ');
            content.extend_from_slice(&unpacked.data);
        }
    }
    Ok((content, held))
}

impl Unpacked<'_> {
    /// For a page's own drawing, of which a part would pass for the whole.
    pub(super) fn check_is_sound(&self) -> Result<(), Error> {
        if self.is_damaged || self.codec.is_some() {
            return Err(corrupt("the page's drawing cannot be decompressed"));
        }
        Ok(())
    }
}

/// Runs `data` through the filters of `stream`, as far as an image codec. The last filter's
/// predictor is not undone, as it never adds bytes.
pub(super) fn unpack<'a>(
    stream: &Stream<'_>,
    data: Cow<'a, [u8]>,
    want: Want,
    max_bytes: usize,
    budget: &'a PdfBudget<'a>,
) -> Result<Unpacked<'a>, Error> {
    let filters = stream.filters();
    // An encrypted stream is copied.
    let copied = if matches!(data, Cow::Owned(_)) { data.len() } else { 0 };
    let mut unpacked = Unpacked {
        length: data.len(),
        buffer_bytes: if filters.is_empty() { data.len() } else { copied },
        data,
        codec: None,
        is_damaged: false,
        held: budget.hold(copied)?,
    };
    for (index, &filter) in filters.iter().enumerate() {
        let is_last = index + 1 == filters.len();
        let hides_the_rest = unpacked.codec.is_some() || (!is_last && has_predictor(stream, index));
        if hides_the_rest || index == MAX_FILTERS {
            return Err(ErrorKind::TooLarge.because(
                "a stream of the PDF has a chain of filters whose size cannot be bounded",
            ));
        }
        let keeps = want == Want::Data || !is_last;
        let held = budget.hold_nothing();
        let mut out = Output { bytes: Vec::new(), length: 0, keeps, max_bytes, budget, held };
        let data = &*unpacked.data;
        let is_sound = match filter {
            Filter::FlateDecode => inflate(data, &mut out)?,
            Filter::LzwDecode => {
                let early_change = parameters(stream, index).get::<u8>("EarlyChange") != Some(0);
                expand_lzw(data, early_change, &mut out)?
            }
            Filter::RunLengthDecode => expand_runs(data, &mut out)?,
            Filter::Ascii85Decode => decode_ascii("ASCII85Decode", data, &mut out)?,
            Filter::AsciiHexDecode => decode_ascii("ASCIIHexDecode", data, &mut out)?,
            Filter::Crypt => continue,
            codec => {
                unpacked.codec = Some(codec);
                continue;
            }
        };
        unpacked.is_damaged |= !is_sound;
        unpacked.buffer_bytes += doubled(out.length, unpacked.length);
        (unpacked.data, unpacked.length, unpacked.held) = (out.bytes.into(), out.length, out.held);
    }
    Ok(unpacked)
}

/// The parameters of the filter at `index`.
pub(super) fn parameters<'a>(stream: &Stream<'a>, index: usize) -> Dict<'a> {
    let all = |key| stream.dict().get::<Array<'a>>(key);
    let nth = all("DP")
        .or_else(|| all("DecodeParms"))
        .and_then(|all| all.iter::<Object<'a>>().nth(index));
    let only = || stream.dict().get("DP").or_else(|| stream.dict().get("DecodeParms"));
    nth.and_then(Object::into_dict).or_else(only).unwrap_or_default()
}

pub(super) fn has_predictor(stream: &Stream<'_>, index: usize) -> bool {
    parameters(stream, index).get::<u32>("Predictor").is_some_and(|predictor| predictor != 1)
}

/// The size of hayro's buffer for `length` bytes. It starts at the size of its input.
fn doubled(length: usize, input_length: usize) -> usize {
    let first = input_length.clamp(512, STEP_BYTES);
    first * (length / first + 1).next_power_of_two()
}

struct Output<'a> {
    bytes: Vec<u8>,
    length: usize,
    /// Otherwise the bytes are only counted.
    keeps: bool,
    max_bytes: usize,
    budget: &'a PdfBudget<'a>,
    held: Held<'a>,
}

impl Output<'_> {
    fn check_room(&self, more: usize) -> Result<(), Error> {
        if self.length + more > self.max_bytes {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "a stream of the PDF inflates past the limit of {} MiB",
                self.max_bytes >> 20
            )));
        }
        self.budget.check_stop()
    }

    fn push(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.check_room(bytes.len())?;
        self.length += bytes.len();
        if self.keeps {
            if self.length > self.held.bytes() {
                self.held.add(bytes.len() + self.length / 4)?;
            }
            self.bytes.extend_from_slice(bytes);
        }
        Ok(())
    }
}

/// As forgiving as hayro, or a bomb could hide behind what only hayro reads: the header and the
/// checksum are optional, and a reference to before the start gives zeros.
fn inflate(data: &[u8], out: &mut Output<'_>) -> Result<bool, Error> {
    let body = match data {
        [method, flags, body @ ..]
            if method & 0x0f == 8
                && flags & 0x20 == 0
                && u16::from_be_bytes([*method, *flags]).is_multiple_of(31) =>
        {
            body
        }
        _ => data,
    };
    let mut step = vec![0; STEP_BYTES];
    let mut inflater = Inflate::new(false, 15);
    let _ = inflater.set_dictionary(&step);
    loop {
        let (read, written) = (inflater.total_in(), inflater.total_out());
        let status = inflater.decompress(&body[read as usize..], &mut step, InflateFlush::NoFlush);
        let made = (inflater.total_out() - written) as usize;
        out.push(&step[..made])?;
        match status {
            Ok(Status::Ok | Status::BufError) if made > 0 || inflater.total_in() > read => {}
            status => return Ok(status.is_ok()),
        }
    }
}

fn expand_lzw(mut data: &[u8], early_change: bool, out: &mut Output<'_>) -> Result<bool, Error> {
    use weezl::decode::Decoder;
    let new = if early_change { Decoder::with_tiff_size_switch } else { Decoder::new };
    let mut decoder = new(weezl::BitOrder::Msb, 8);
    let mut step = vec![0; STEP_BYTES];
    loop {
        let result = decoder.decode_bytes(data, &mut step);
        out.push(&step[..result.consumed_out])?;
        data = &data[result.consumed_in..];
        match result.status {
            Ok(weezl::LzwStatus::Ok) => {}
            Ok(_) => return Ok(true),
            // hayro's decoder is another, and might read on.
            Err(error) => return Err(corrupt(error)),
        }
    }
}

fn expand_runs(mut data: &[u8], out: &mut Output<'_>) -> Result<bool, Error> {
    loop {
        data = match *data {
            [length @ 0..=127, ref rest @ ..] if rest.len() > length.into() => {
                let (literal, rest) = rest.split_at(usize::from(length) + 1);
                out.push(literal)?;
                rest
            }
            [length @ 129..=255, byte, ref rest @ ..] => {
                out.push(&[byte; 128][..257 - usize::from(length)])?;
                rest
            }
            _ => return Ok(true),
        };
    }
}

/// These two grow little, so hayro itself decodes them, from a stream made for the purpose.
fn decode_ascii(filter: &str, data: &[u8], out: &mut Output<'_>) -> Result<bool, Error> {
    // In ASCII85, `z` stands for four zeros.
    let zeros = 4 * memchr::memchr_iter(b'z', data).count();
    out.check_room(zeros)?;
    let _held = out.budget.hold(2 * data.len() + zeros)?;
    let header = format!("<</Filter/{filter}/Length {}>>stream\n", data.len());
    let object = [header.as_bytes(), data, b"\nendstream"].concat();
    let stream = Reader::new(&object).read_indirect::<Stream<'_>>(&ReaderContext::dummy());
    let decoded = stream.and_then(|stream| stream.decoded().ok());
    out.push(decoded.as_deref().unwrap_or_default())?;
    Ok(decoded.is_some())
}
