//! `--json`: rg's messages, one to a line.
//!
//! One thread prints all the lines. So a file's path is encoded once, and a line's message is put
//! together from pieces, where serde would escape each key again.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use fossick_search::FileMatches;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::passage::Passage;
use super::{Layout, Output, Printer, buffered, continues, has_unchecked_lines, nul_in};
use crate::search::Program;

pub(crate) struct JsonPrinter<'a> {
    out: Output<'a>,
    layout: Layout,
    is_inverted: bool,
    start: Instant,
    file: Option<OpenFile>,
    passage: Passage,
    total: Stats,
    /// The message that is being put together.
    message: Vec<u8>,
}

/// A file that has had its `begin`, but not its `end`.
struct OpenFile {
    path: PathBuf,
    encoded_path: Vec<u8>,
    first_nul: Option<u64>,
    stats: Stats,
}

#[derive(Default, Serialize)]
struct Stats {
    /// Always zero, since no file is timed on its own.
    elapsed: Time,
    searches: u64,
    searches_with_match: u64,
    bytes_searched: u64,
    bytes_printed: u64,
    matched_lines: u64,
    matches: u64,
}

#[derive(Default)]
struct Time(Duration);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let human = format!("{:.6}s", self.0.as_secs_f64());
        json!({"secs": self.0.as_secs(), "nanos": self.0.subsec_nanos(), "human": human})
            .serialize(serializer)
    }
}

/// Writes `before` as it is, and then `value` as JSON.
#[inline]
fn put(message: &mut Vec<u8>, before: &str, value: impl Serialize) -> io::Result<()> {
    message.extend_from_slice(before.as_bytes());
    Ok(serde_json::to_writer(message, &value)?)
}

/// The same for `bytes`, as `{"text": …}`, or as `{"bytes": …}` in base64 if they are not UTF-8.
fn put_bytes(message: &mut Vec<u8>, before: &str, bytes: &[u8]) -> io::Result<()> {
    message.extend_from_slice(before.as_bytes());
    match str::from_utf8(bytes) {
        Ok(text) => put(message, r#"{"text":"#, text)?,
        Err(_) => put(message, r#"{"bytes":"#, BASE64_STANDARD.encode(bytes))?,
    }
    message.push(b'}');
    Ok(())
}

fn put_submatches(message: &mut Vec<u8>, passage: &Passage) -> io::Result<()> {
    message.extend_from_slice(br#","submatches":["#);
    for (index, range) in passage.matches.iter().enumerate() {
        if index > 0 {
            message.push(b',');
        }
        put_bytes(message, r#"{"match":"#, &passage.text[range.clone()])?;
        if let Some(replacement) = passage.replacements.get(index) {
            put_bytes(message, r#","replacement":"#, replacement)?;
        }
        put(message, r#","start":"#, range.start)?;
        put(message, r#","end":"#, range.end)?;
        message.push(b'}');
    }
    message.push(b']');
    Ok(())
}

impl OpenFile {
    fn start_message(&self, message: &mut Vec<u8>, kind: &str) -> io::Result<()> {
        put(message, r#"{"type":"#, kind)?;
        message.extend_from_slice(br#","data":{"path":"#);
        message.extend_from_slice(&self.encoded_path);
        Ok(())
    }
}

impl<'a> JsonPrinter<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, layout: Layout, is_inverted: bool) -> Self {
        Self {
            out: buffered(out),
            layout,
            is_inverted,
            start: Instant::now(),
            file: None,
            passage: Passage::default(),
            total: Stats::default(),
            message: Vec::new(),
        }
    }

    /// Ends the message and prints it. A quiet search prints only its summary.
    fn send(&mut self) -> io::Result<()> {
        if !self.layout.is_quiet {
            self.message.extend_from_slice(b"}}\n");
            self.out.write_all(&self.message)?;
            if let Some(file) = &mut self.file {
                file.stats.bytes_printed += self.message.len() as u64;
            }
        }
        self.message.clear();
        Ok(())
    }

    fn begin_file(&mut self, found: &FileMatches) -> io::Result<()> {
        let mut encoded_path = Vec::new();
        put_bytes(&mut encoded_path, "", &self.layout.spelled(&found.path))?;
        let stats = Stats { searches: 1, searches_with_match: 1, ..Stats::default() };
        let file = OpenFile { path: found.path.clone(), encoded_path, first_nul: None, stats };
        self.file.insert(file).start_message(&mut self.message, "begin")?;
        self.send()
    }

    fn end_passage(&mut self) -> io::Result<()> {
        let Self { file: Some(file), passage, message, layout, .. } = self else { return Ok(()) };
        if passage.is_empty() {
            return Ok(());
        }
        file.start_message(message, if passage.is_match { "match" } else { "context" })?;
        put_bytes(message, r#","lines":"#, &passage.text)?;
        let number = if layout.has_numbers { Some(passage.number) } else { None };
        put(message, r#","line_number":"#, number)?;
        put(message, r#","absolute_offset":"#, passage.byte_offset)?;
        put_submatches(message, passage)?;
        if passage.is_match {
            file.stats.matched_lines += passage.line_count;
            file.stats.matches += passage.matches.len() as u64;
        }
        let end = passage.byte_offset + passage.text.len() as u64;
        file.stats.bytes_searched = file.stats.bytes_searched.max(end);
        passage.clear();
        self.send()
    }

    fn end_file(&mut self) -> io::Result<()> {
        self.end_passage()?;
        let Some(mut file) = self.file.take() else { return Ok(()) };
        let stats = &mut file.stats;
        // Only in an emulation does the engine say how much it read after the last match.
        if self.layout.program == Program::Fossick {
            stats.bytes_searched =
                stats.bytes_searched.max(file.path.metadata().map_or(0, |it| it.len()));
        }
        self.total.searches_with_match += 1;
        self.total.bytes_searched += stats.bytes_searched;
        self.total.bytes_printed += stats.bytes_printed;
        self.total.matched_lines += stats.matched_lines;
        self.total.matches += stats.matches;
        file.start_message(&mut self.message, "end")?;
        put(&mut self.message, r#","binary_offset":"#, file.first_nul)?;
        put(&mut self.message, r#","stats":"#, &file.stats)?;
        self.send()
    }
}

impl Printer for JsonPrinter<'_> {
    fn print(&mut self, found: &FileMatches, _: &mut dyn Write) -> io::Result<()> {
        if self.file.as_ref().is_none_or(|file| !continues(found, &file.path)) {
            self.end_file()?;
            self.begin_file(found)?;
        }
        if let Some(file) = &mut self.file {
            file.stats.bytes_searched = found.bytes_searched;
            file.first_nul = file.first_nul.or(found.first_nul.map(u64::from));
            if file.first_nul.is_none() && has_unchecked_lines(found, &self.layout) {
                file.first_nul = found.lines().find_map(|line| nul_in(&line));
            }
        }
        self.passage.joins_neighbours =
            self.layout.program == Program::Rg && found.spans_lines && !self.is_inverted;
        for line in found.lines() {
            if !self.passage.goes_on_with(&line) {
                self.end_passage()?;
            }
            self.passage.push(&line);
        }
        if !self.passage.is_open() {
            self.end_passage()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn has_found(&self) -> bool {
        self.total.searches_with_match > 0
    }

    fn end_input(&mut self, _: &mut dyn Write) -> io::Result<()> {
        self.end_file()
    }

    fn finish(&mut self, files_searched: u64) -> io::Result<()> {
        self.total.searches = files_searched;
        let data = json!({"elapsed_total": Time(self.start.elapsed()), "stats": self.total});
        writeln!(self.out, "{}", json!({"data": data, "type": "summary"}))?;
        self.flush()
    }
}
