//! XML as a stream of small trees: a paragraph or a row at a time, each within limits.

use std::fmt::Display;
use std::io::{BufReader, Read, Take};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::{Error, ErrorKind, Host};

/// Trees are walked and dropped by recursion. Tables in tables in text boxes stay under 100.
const MAX_DEPTH: usize = 256;
/// The XML of one tree. Parsed, the densest XML takes about 30 times its size.
const MAX_TREE_BYTES: u64 = 8 << 20;

/// An element. Its name has no namespace prefix.
#[derive(Default)]
pub(super) struct Element {
    pub(super) name: Box<str>,
    attributes: Box<[(Box<str>, Box<str>)]>,
    pub(super) text: String,
    pub(super) children: Vec<Element>,
}

impl Element {
    /// An attribute with any prefix or none.
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        let mut attributes = self.attributes.iter();
        attributes.find(|(key, _)| local_name(key) == name).map(|(_, value)| &**value)
    }

    /// Tells `r:id` from `id`.
    pub(super) fn prefixed_attribute(&self, name: &str) -> Option<&str> {
        let mut prefixed = self.attributes.iter().filter(|(key, _)| key.contains(':'));
        prefixed.find(|(key, _)| local_name(key) == name).map(|(_, value)| &**value)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| &*child.name == name)
    }

    /// The `val` attribute of a child, which is how properties are written.
    pub(super) fn property(&self, name: &str) -> Option<&str> {
        self.child(name)?.attribute("val")
    }

    /// The outermost descendants with this name, in order.
    pub(super) fn all(&self, name: &str) -> Vec<&Self> {
        let children = self.children.iter();
        children.flat_map(|it| if &*it.name == name { vec![it] } else { it.all(name) }).collect()
    }
}

fn local_name(name: &str) -> &str {
    name.split_once(':').map_or(name, |(_, local)| local)
}

type Source<'a> = Take<BufReader<DecodeReaderBytes<Box<dyn Read + 'a>, Vec<u8>>>>;

pub(super) struct Xml<'a> {
    reader: Reader<Source<'a>>,
    buffer: Vec<u8>,
    depth: usize,
    part: &'a str,
    host: &'a dyn Host,
}

enum Token {
    Open(Element),
    Text(String),
    Close,
    End,
}

impl<'a> Xml<'a> {
    pub(super) fn new(bytes: Box<dyn Read + 'a>, part: &'a str, host: &'a dyn Host) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().build(bytes);
        let mut reader = Reader::from_reader(BufReader::new(decoded).take(MAX_TREE_BYTES));
        reader.config_mut().expand_empty_elements = true;
        Self { reader, buffer: Vec::new(), depth: 0, part, host }
    }

    pub(super) fn root_name(mut self) -> Result<String, Error> {
        loop {
            match self.token()? {
                Token::Open(element) => return Ok(element.name.into()),
                Token::End => return Err(corrupt(self.part, "it has no XML")),
                Token::Text(_) | Token::Close => {}
            }
        }
    }

    /// The next element whose name is wanted, whole; `None` at the end of the part.
    pub(super) fn next_element(
        &mut self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<Element>, Error> {
        loop {
            self.host.check_stop()?;
            self.reader.get_mut().set_limit(MAX_TREE_BYTES);
            match self.token()? {
                Token::Open(element) if is_wanted(&element.name) => {
                    return self.complete(element).map(Some);
                }
                Token::Open(element) if is_duplicate(&element) => drop(self.complete(element)?),
                Token::End => return Ok(None),
                Token::Open(_) | Token::Text(_) | Token::Close => {}
            }
        }
    }

    fn complete(&mut self, mut element: Element) -> Result<Element, Error> {
        loop {
            match self.token()? {
                Token::Open(child) => {
                    let child = self.complete(child)?;
                    element.children.extend((!is_duplicate(&child)).then_some(child));
                }
                Token::Text(text) if element.text.is_empty() => element.text = text,
                Token::Text(text) => element.text += &text,
                Token::Close | Token::End => {
                    element.children.shrink_to_fit();
                    return Ok(element);
                }
            }
        }
    }

    fn token(&mut self) -> Result<Token, Error> {
        let part = self.part;
        self.buffer.clear();
        let event = self.reader.read_event_into(&mut self.buffer);
        if self.reader.get_ref().limit() == 0 || self.depth > MAX_DEPTH {
            return Err(ErrorKind::TooLarge.because(format_args!(
                "{part} has XML nested over {MAX_DEPTH} deep, or a single element of over {} MiB",
                MAX_TREE_BYTES >> 20
            )));
        }
        Ok(match event.map_err(|error| corrupt(part, error))? {
            Event::Start(tag) => {
                self.depth += 1;
                Token::Open(open(&tag).map_err(|error| corrupt(part, error))?)
            }
            Event::End(_) => {
                self.depth -= 1;
                Token::Close
            }
            Event::Text(text) => Token::Text(text.xml10_content().into_owned()),
            Event::CData(text) => Token::Text(text.xml10_content().into_owned()),
            // Only character references and the five predefined entities: a DTD is never expanded.
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                Token::Text(unescape(&reference).map_err(|error| corrupt(part, error))?.into())
            }
            Event::Eof if self.depth > 0 => return Err(corrupt(part, "it ends inside an element")),
            Event::Eof => Token::End,
            _ => Token::Text(String::new()),
        })
    }
}

/// A second rendition of the content before it, for older programs.
fn is_duplicate(element: &Element) -> bool {
    &*element.name == "Fallback"
}

fn open(tag: &BytesStart<'_>) -> Result<Element, quick_xml::Error> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        attributes.push((attribute.key.as_ref().into(), value.into()));
    }
    let name = tag.local_name().as_ref().into();
    Ok(Element { name, attributes: attributes.into(), ..Element::default() })
}

fn corrupt(part: &str, cause: impl Display) -> Error {
    Error::corrupt("office file", format_args!("{part}: {cause}"))
}
