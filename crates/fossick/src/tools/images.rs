//! The images of other tools: each is checked, and then passed on, mended or left out.
//!
//! An image that an API refuses stays in the conversation, so every later request fails too.

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine as _};
use fossick_read::{CheckedImage, Host, check_image};
use fossick_search::{CancelToken, Engine, Error, ErrorKind, Threads, WorkContext};

use crate::Image;
use crate::budget::Room;
use crate::read::{EngineHost, convert};
use crate::text::{escape, shorten};

/// The largest image that is sent to a model. It makes 5 MB of base64, the most that Anthropic's
/// API takes.
const MAX_SENT_BYTES: usize = 3_750_000;
/// The most base64 that is decoded. No screenshot or photograph is as large.
const MAX_GIVEN_BYTES: usize = 64 << 20;
/// The size below which no image is shrunk to share the room with others. A megapixel would blur in
/// less.
const MIN_SHARE_BYTES: usize = 100_000;
/// How much of an image's stated media type a note quotes. One from another server can be of any
/// length.
const MEDIA_TYPE_BYTES: usize = 80;
/// How much of a decoder's error a note quotes. The error can itself quote the file.
const REASON_BYTES: usize = 200;

/// Why an error's images are left out. Anthropic's API refuses an error that has one.
pub(super) const ERROR_IS_TEXT: &str = "an error holds only text";
/// Why images are left out under a budget that allows none.
pub(super) const HOST_TAKES_NONE: &str = "this host takes no images";

/// The images of one result that a model is given, and what became of the others.
#[derive(Default)]
pub(super) struct Admitted {
    pub(super) images: Vec<Image>,
    /// How many images were left out only for lack of room.
    pub(super) without_room: usize,
    /// Each thing that was done to images, such as a conversion, with the number that it was done
    /// to.
    remarks: Vec<(String, usize)>,
}

impl Admitted {
    /// Admits none of `images`, and records `why`.
    pub(super) fn none(images: &[Image], why: &str) -> Self {
        let mut admitted = Self::default();
        if !images.is_empty() {
            admitted.remarks.push((format!("left out: {why}"), images.len()));
        }
        admitted
    }

    /// Admits the `images` that fit `room`, as they are.
    pub(super) fn unchecked(images: &[Image], room: &mut Room) -> Self {
        let fitting = images.iter().filter(|image| room.take_image(image.data.len()));
        let fitting: Vec<_> = fitting.cloned().collect();
        Self { without_room: images.len() - fitting.len(), images: fitting, remarks: Vec::new() }
    }

    /// Admits the `images` that can be made to fit `room` and the APIs. They are decoded on the
    /// engine's threads, all within the deadline of `token`.
    pub(super) fn checked(
        images: &[Image],
        room: &mut Room,
        engine: &Engine,
        token: &CancelToken,
    ) -> Self {
        let (images, too_many) = images.split_at(images.len().min(room.images()));
        let mut admitted = Self { without_room: too_many.len(), ..Self::default() };
        for (index, image) in images.iter().enumerate() {
            if image.data.len() > MAX_GIVEN_BYTES {
                admitted
                    .remark(format!("left out: the data is over {} MiB", MAX_GIVEN_BYTES >> 20));
                continue;
            }
            let Some(max_bytes) = share_of_first(&images[index..], room, admitted.images.len())
            else {
                admitted.without_room += 1;
                continue;
            };
            let image = image.clone();
            let work =
                move |context: &WorkContext| mend(image, max_bytes, &EngineHost(context.clone()));
            admitted.add(engine.run(token, Threads::Compute, work), room);
        }
        admitted
    }

    /// One note for each kind of thing that was done, without the brackets.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.remarks.iter().map(|(what, count)| format!("{} {what}", images_are(*count)))
    }

    fn add(&mut self, checked: Result<Mended, Error>, room: &mut Room) {
        match checked {
            Ok(Mended { image, change }) if room.take_image(image.data.len()) => {
                self.images.push(image);
                if let Some(change) = change {
                    self.remark(change);
                }
            }
            Ok(_) => self.without_room += 1,
            Err(error) if error.kind() == ErrorKind::Timeout => {
                self.remark("left out: the check did not finish in time".to_owned());
            }
            Err(error) => {
                let reason = error.to_string();
                self.remark(format!("left out: {}", shorten(&escape(&reason), REASON_BYTES)));
            }
        }
    }

    fn remark(&mut self, what: String) {
        match self.remarks.iter_mut().find(|(other, _)| *other == what) {
            Some((_, count)) => *count += 1,
            None => self.remarks.push((what, 1)),
        }
    }
}

/// The start of a note on `count` images.
pub(super) fn images_are(count: usize) -> String {
    if count == 1 { "An image is".to_owned() } else { format!("{count} images are") }
}

/// The most bytes that the first of `waiting` may take. `None` if the `earlier` images have left
/// too few for it.
fn share_of_first(waiting: &[Image], room: &Room, earlier: usize) -> Option<usize> {
    let bytes_of = |image: &Image| image.data.len().div_ceil(4) * 3;
    let free = room.max_image_bytes();
    if earlier > 0 && free < bytes_of(&waiting[0]).min(MIN_SHARE_BYTES) {
        return None;
    }
    // Each later image is left an equal share, or its own size if that is less.
    let equal_share = free / waiting.len();
    let for_later: usize = waiting[1..].iter().map(|it| bytes_of(it).min(equal_share)).sum();
    Some((free - for_later).max(MIN_SHARE_BYTES).min(free).min(MAX_SENT_BYTES))
}

/// An image that every API takes.
struct Mended {
    image: Image,
    /// What was done to the image, if anything, worded as the end of a note.
    change: Option<String>,
}

fn mend(given: Image, max_bytes: usize, host: &dyn Host) -> Result<Mended, Error> {
    // The base64, a cleaned copy, and the bytes.
    host.reserve(3 * given.data.len()).map_err(convert)?;
    let (bytes, is_plain_base64) = match BASE64_STANDARD.decode(&given.data) {
        Ok(bytes) => (bytes, true),
        Err(_) => (decode_leniently(&given.data)?, false),
    };
    let (media_type, data, change) = match check_image(&bytes, max_bytes, host).map_err(convert)? {
        CheckedImage::Converted(image) => {
            let (from, to) = (image.original_size, image.size);
            let frame = if image.first_frame_only { ", first frame only" } else { "" };
            let change = format!(
                "converted from {}x{} to {}x{} as {}{frame}",
                from.width, from.height, to.width, to.height, image.media_type
            );
            (image.media_type, BASE64_STANDARD.encode(image.data), Some(change))
        }
        CheckedImage::Accepted(media_type) if !is_plain_base64 => {
            let change = format!("mended: the data was not plain base64 of the {media_type}");
            (media_type, BASE64_STANDARD.encode(bytes), Some(change))
        }
        CheckedImage::Accepted(media_type) if media_type != given.media_type => {
            let label = shorten(&given.media_type, MEDIA_TYPE_BYTES);
            let change = format!("mended: the type is {media_type}, not {label:?}");
            (media_type, given.data, Some(change))
        }
        CheckedImage::Accepted(media_type) => (media_type, given.data, None),
    };
    Ok(Mended { image: Image { media_type: media_type.to_owned(), data }, change })
}

/// Decodes base64 that is in a `data:` URL, has line breaks, lacks its padding, or is in the
/// alphabet for URLs.
fn decode_leniently(data: &str) -> Result<Vec<u8>, Error> {
    let payload = data.split_once("base64,").map_or(data, |(_, payload)| payload);
    let mut plain = Vec::with_capacity(payload.len());
    for byte in payload.bytes() {
        match byte {
            b'=' | b' ' | b'\t' | b'\r' | b'\n' => {}
            b'-' => plain.push(b'+'),
            b'_' => plain.push(b'/'),
            _ => plain.push(byte),
        }
    }
    let not_base64 = |_| Error::new(ErrorKind::Corrupt, "the data is not base64");
    BASE64_STANDARD_NO_PAD.decode(plain).map_err(not_base64)
}
