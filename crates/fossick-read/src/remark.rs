//! What a reader has to say besides the text.

/// A fact about a file that is no part of its text form. The caller words it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// The names of all of a workbook's sheets, in order.
    SheetNames(Vec<String>),
    /// A font that is neither in the PDF nor on this system. Its text is rendered in a stand-in if
    /// it is Latin, and is otherwise absent.
    MissingFont(String),
    /// A font or an image in a PDF could not be decoded.
    UndecodableContent,
    /// A page of a PDF that was read as text is mostly a picture and has little text, or has a
    /// drawing and no text. Words may be seen on it that are not in the text.
    ScannedPage,
    /// The file is a Git LFS pointer, which stands in for content that has not been fetched.
    LfsPointer,
    /// Some bytes are not valid in the named encoding, and became U+FFFD.
    InvalidBytes(&'static str),
    /// The file is binary, and of no format that is read. These are its first bytes.
    BinaryHead(Vec<u8>),
    /// Something that a person would see on opening the file is not given. It is a noun phrase
    /// that says where, such as `2 embedded objects on slide 3`.
    LeftOut(String),
    /// Any other fact, as whole sentences.
    Note(String),
}

impl Remark {
    /// A damaged file can give a remark for each of a million objects.
    const MAX_KEPT: usize = 100;

    /// Adds this to a list, unless it is there already or the list has 100.
    pub fn add_to(self, remarks: &mut Vec<Self>) {
        if remarks.len() < Self::MAX_KEPT && !remarks.contains(&self) {
            remarks.push(self);
        }
    }
}
