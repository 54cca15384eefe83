//! XML as a stream of small trees: a paragraph or a row at a time, each within limits.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read, Take};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::element::Element;
use super::memory::{Memory, TEXT_COPIES};
use crate::{Error, ErrorKind};

/// Trees are walked and dropped by recursion. Tables in tables in text boxes stay under 100.
const MAX_DEPTH: usize = 256;
/// The XML of one tree. Parsed, the densest XML takes about 30 times its size.
const MAX_TREE_BYTES: u64 = 8 << 20;
/// Inflating is much faster in large steps.
const BUFFER_BYTES: usize = 32 << 10;
/// What an element takes in a tree besides its text, in a vector that has room to grow.
const ELEMENT_BYTES: usize = 224;

type DecodedPart<'a> = Take<BufReader<DecodeReaderBytes<Box<dyn Read + 'a>, Vec<u8>>>>;

pub(super) struct Xml<'a> {
    reader: Reader<DecodedPart<'a>>,
    buffer: Vec<u8>,
    depth: usize,
    part: &'a str,
    memory: &'a Memory<'a>,
    /// What the tree that is being built takes.
    tree_bytes: usize,
    /// The names of the open elements that were not wanted.
    parents: Vec<Box<str>>,
    /// The root's namespace prefix with its colon, or nothing.
    prefix: String,
}

enum Token {
    Open(Element),
    Text(String),
    Close,
    End,
}

impl<'a> Xml<'a> {
    pub(super) fn new(bytes: Box<dyn Read + 'a>, part: &'a str, memory: &'a Memory<'a>) -> Self {
        memory.start_part();
        let decoded = DecodeReaderBytesBuilder::new().build(bytes);
        let mut reader = Reader::from_reader(
            BufReader::with_capacity(BUFFER_BYTES, decoded).take(MAX_TREE_BYTES),
        );
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            buffer: Vec::new(),
            depth: 0,
            part,
            memory,
            tree_bytes: 0,
            parents: Vec::new(),
            prefix: String::new(),
        }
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
        self.next_child(|_, name| is_wanted(name))
    }

    /// The same, where the name of an element's parent comes before its own.
    pub(super) fn next_child(
        &mut self,
        is_wanted: impl Fn(&str, &str) -> bool,
    ) -> Result<Option<Element>, Error> {
        loop {
            self.memory.host.check_stop()?;
            self.reader.get_mut().set_limit(MAX_TREE_BYTES);
            self.tree_bytes = 0;
            match self.token()? {
                Token::Open(element) if is_wanted(self.parent(), &element.name) => {
                    return self.complete(element).map(Some);
                }
                Token::Open(element) if is_duplicate(&element) => drop(self.complete(element)?),
                Token::Open(element) => self.parents.push(element.name),
                Token::Close => drop(self.parents.pop()),
                Token::Text(_) => {}
                Token::End => return Ok(None),
            }
        }
    }

    /// The next event as it is, for a caller that builds no trees and minds no mismatched tags.
    pub(super) fn next_event(&mut self) -> Result<Event<'_>, Error> {
        self.memory.host.check_stop()?;
        self.memory.use_briefly(self.buffer.len() * TEXT_COPIES)?;
        self.reader.config_mut().check_end_names = false;
        self.reader.get_mut().set_limit(MAX_TREE_BYTES);
        self.buffer.clear();
        let event = self.reader.read_event_into(&mut self.buffer);
        match event {
            Ok(Event::Start(_)) => self.depth += 1,
            Ok(Event::End(_)) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        if self.reader.get_ref().limit() == 0 || self.depth > MAX_DEPTH {
            return Err(too_large(self.part));
        }
        event.map_err(|error| corrupt(self.part, error))
    }

    /// Wrappers for newer programs do not count.
    fn parent(&self) -> &str {
        let mut names = self.parents.iter().rev().map(|name| &**name);
        names.find(|name| !matches!(*name, "AlternateContent" | "Choice")).unwrap_or_default()
    }

    /// Passes over the rest of the innermost open element without parsing it, which is many times
    /// faster. It must hold no element of its own name.
    pub(super) fn skip_to_end_of_parent(&mut self) -> Result<(), Error> {
        let name = self.parents.pop().unwrap_or_default();
        let end_tag = format!("</{}{name}", self.prefix);
        let finder = memchr::memmem::Finder::new(&end_tag);
        // The parser will not see this end tag, so it cannot match the later ones.
        self.reader.config_mut().check_end_names = false;
        self.depth = self.depth.saturating_sub(1);
        let source = self.reader.get_mut().get_mut();
        let mut window = Vec::new();
        loop {
            self.memory.host.check_stop()?;
            // The tag may lie across two reads.
            window.drain(..window.len().saturating_sub(end_tag.len()));
            let old_length = window.len();
            window.extend_from_slice(source.fill_buf().map_err(|it| corrupt(self.part, it))?);
            if let Some(start) = finder.find(&window) {
                source.consume(start + end_tag.len() - old_length);
                return Ok(());
            }
            if window.len() == old_length {
                self.depth = 0;
                return Ok(());
            }
            source.consume(window.len() - old_length);
        }
    }

    fn complete(&mut self, mut element: Element) -> Result<Element, Error> {
        loop {
            match self.token()? {
                Token::Open(child) => {
                    let child = self.complete(child)?;
                    if !is_duplicate(&child) {
                        element.children.push(child);
                    }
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
            return Err(too_large(part));
        }
        let token = match event.map_err(|error| corrupt(part, error))? {
            Event::Start(tag) => {
                if self.depth == 0
                    && let Some(prefix) = tag.name().prefix()
                {
                    self.prefix = format!("{}:", prefix.as_ref());
                }
                self.depth += 1;
                let element = open(&tag).map_err(|error| corrupt(part, error))?;
                self.tree_bytes += ELEMENT_BYTES;
                Token::Open(element)
            }
            Event::End(_) => {
                self.depth = self.depth.saturating_sub(1);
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
        };
        let copies = if matches!(token, Token::Text(_)) { TEXT_COPIES } else { 1 };
        self.tree_bytes += self.buffer.len() * copies;
        self.memory.use_briefly(self.tree_bytes)?;
        Ok(token)
    }
}

/// A second rendition of the content before it, for older programs.
fn is_duplicate(element: &Element) -> bool {
    &*element.name == "Fallback"
}

fn open(tag: &BytesStart<'_>) -> Result<Element, quick_xml::Error> {
    let mut element = Element::new(tag.local_name().as_ref(), tag.attributes_raw().len());
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        element.add_attribute(attribute.key.as_ref(), &value);
    }
    Ok(element)
}

fn too_large(part: &str) -> Error {
    ErrorKind::TooLarge.because(format_args!(
        "{part} has XML nested over {MAX_DEPTH} deep, or a single element of over {} MiB",
        MAX_TREE_BYTES >> 20
    ))
}

fn corrupt(part: &str, cause: impl Display) -> Error {
    Error::corrupt("office file", format_args!("{part}: {cause}"))
}
