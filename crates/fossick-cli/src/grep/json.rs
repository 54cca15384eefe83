//! `--json`: rg's messages, one to a line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use fossick::FileMatches;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::Printer;
use super::passage::Passage;
use crate::output::{self, Layout, Output};

pub(super) struct JsonPrinter {
    out: Output,
    layout: Layout,
    /// Only the summary is printed.
    is_quiet: bool,
    start: Instant,
    /// The file that has had its `begin`, but not its `end`.
    file: Option<(PathBuf, Option<u32>)>,
    passage: Passage,
    /// Where the file's last printed line ends.
    end_offset: u64,
    file_stats: Stats,
    total_stats: Stats,
    message: Vec<u8>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "data", rename_all = "snake_case")]
enum Message<'a> {
    Begin { path: Bytes<'a> },
    Match(Lines<'a>),
    Context(Lines<'a>),
    End { path: Bytes<'a>, binary_offset: Option<u32>, stats: &'a Stats },
}

#[derive(Serialize)]
struct Lines<'a> {
    path: Bytes<'a>,
    lines: Bytes<'a>,
    line_number: Option<u64>,
    absolute_offset: u64,
    submatches: Vec<Submatch<'a>>,
}

#[derive(Serialize)]
struct Submatch<'a> {
    r#match: Bytes<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<Bytes<'a>>,
    start: usize,
    end: usize,
}

#[derive(Default, Serialize)]
struct Stats {
    /// Always zero, since no file is timed on its own.
    #[serde(serialize_with = "serialize_time")]
    elapsed: Duration,
    searches: u64,
    searches_with_match: u64,
    bytes_searched: u64,
    bytes_printed: u64,
    matched_lines: u64,
    matches: u64,
}

/// Written as `{"text": …}`, or as `{"bytes": …}` in base64 if it is not UTF-8.
struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        match str::from_utf8(self.0) {
            Ok(text) => map.serialize_entry("text", text)?,
            Err(_) => map.serialize_entry("bytes", &BASE64_STANDARD.encode(self.0))?,
        }
        map.end()
    }
}

fn time(time: Duration) -> serde_json::Value {
    let human = format!("{:.6}s", time.as_secs_f64());
    json!({"secs": time.as_secs(), "nanos": time.subsec_nanos(), "human": human})
}

fn serialize_time<S: Serializer>(elapsed: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    time(*elapsed).serialize(serializer)
}

impl JsonPrinter {
    pub(super) fn new(layout: Layout, is_quiet: bool) -> Self {
        Self {
            out: output::stdout(),
            layout,
            is_quiet,
            start: Instant::now(),
            file: None,
            passage: Passage::default(),
            end_offset: 0,
            file_stats: Stats::default(),
            total_stats: Stats::default(),
            message: Vec::new(),
        }
    }

    /// Prints what is in `self.message`, and says how many bytes that was.
    fn send(&mut self) -> io::Result<u64> {
        self.message.push(b'\n');
        let length = if self.is_quiet { 0 } else { self.message.len() };
        self.out.write_all(&self.message[..length])?;
        self.message.clear();
        Ok(length as u64)
    }

    fn end_passage(&mut self) -> io::Result<()> {
        let (Some((path, _)), passage) = (&self.file, &self.passage) else { return Ok(()) };
        if passage.is_empty() {
            return Ok(());
        }
        let submatches = passage.matches.iter().enumerate().map(|(index, range)| Submatch {
            r#match: Bytes(&passage.text[range.clone()]),
            replacement: passage.replacements.get(index).map(|text| Bytes(text)),
            start: range.start,
            end: range.end,
        });
        let lines = Lines {
            path: Bytes(&self.layout.spelled(path)),
            lines: Bytes(&passage.text),
            line_number: if self.layout.has_numbers { Some(passage.number) } else { None },
            absolute_offset: passage.byte_offset,
            submatches: submatches.collect(),
        };
        let message =
            if passage.is_match { Message::Match(lines) } else { Message::Context(lines) };
        serde_json::to_writer(&mut self.message, &message)?;
        if passage.is_match {
            self.file_stats.matched_lines += passage.line_count;
            self.file_stats.matches += passage.matches.len() as u64;
        }
        self.end_offset = passage.byte_offset + passage.text.len() as u64;
        self.passage.clear();
        self.file_stats.bytes_printed += self.send()?;
        Ok(())
    }

    fn end_file(&mut self) -> io::Result<()> {
        self.end_passage()?;
        let Some((path, binary_offset)) = self.file.take() else { return Ok(()) };
        let mut stats = std::mem::take(&mut self.file_stats);
        (stats.searches, stats.searches_with_match) = (1, 1);
        // The engine does not say how much it read, and a pipe has no size.
        stats.bytes_searched = path.metadata().map_or(0, |file| file.len()).max(self.end_offset);
        let total = &mut self.total_stats;
        total.searches_with_match += 1;
        total.bytes_searched += stats.bytes_searched;
        total.bytes_printed += stats.bytes_printed;
        total.matched_lines += stats.matched_lines;
        total.matches += stats.matches;
        let path = Bytes(&self.layout.spelled(&path));
        serde_json::to_writer(
            &mut self.message,
            &Message::End { path, binary_offset, stats: &stats },
        )?;
        self.send().map(drop)
    }
}

impl Printer for JsonPrinter {
    fn print(&mut self, found: &FileMatches) -> io::Result<()> {
        if self.file.as_ref().is_none_or(|(path, _)| path.as_os_str() != found.path.as_os_str()) {
            self.end_file()?;
            self.file = Some((found.path.clone(), found.first_nul));
            let path = Bytes(&self.layout.spelled(&found.path));
            serde_json::to_writer(&mut self.message, &Message::Begin { path })?;
            self.file_stats.bytes_printed += self.send()?;
        }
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

    fn finish(&mut self, files_searched: u64) -> io::Result<()> {
        self.end_file()?;
        self.total_stats.searches = files_searched;
        let data = json!({"elapsed_total": time(self.start.elapsed()), "stats": self.total_stats});
        writeln!(self.out, "{}", json!({"data": data, "type": "summary"}))?;
        self.flush()
    }
}
