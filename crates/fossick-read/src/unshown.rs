//! What a document holds besides its text form. A search needs it, to say truly that a word is absent.

/// Enough places to name, and one more to show that there are others.
const MAX_PARTS_PER_CAUSE: usize = 4;

/// One thing that a reader found outside the text form. See [`Request::unshown`](crate::Request::unshown).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unshown<'a> {
    /// Text that the text form leaves out, such as metadata or a deleted sentence.
    Text(&'a str),
    /// Text as the file stores it. The text form nearly always repeats it, but may not.
    Stored(&'a str),
    /// Something that may have words in it, and whose text cannot be given.
    Unsearched(Cause),
}

/// Why a part of a document has no text to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Cause {
    /// A page of a PDF looks like a scan.
    Scan,
    /// A slide, a sheet or a Word document has pictures, and next to no text.
    Pictures,
    /// A page's fonts do not map some characters to Unicode.
    UnmappedCharacters,
    /// A page has a layer that is off.
    HiddenLayer,
    /// An embedded or attached file is not text.
    BinaryFile,
    /// The part is damaged, or past a limit.
    Unreadable,
}

/// Adds a part to a list, unless it is there already, or the list has enough with its cause.
pub(crate) fn add_unsearched(parts: &mut Vec<(Cause, String)>, cause: Cause, place: &str) {
    let alike = || parts.iter().filter(|(other, _)| *other == cause);
    if alike().count() < MAX_PARTS_PER_CAUSE && alike().all(|(_, other)| other != place) {
        parts.push((cause, place.to_owned()));
    }
}
