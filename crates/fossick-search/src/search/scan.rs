//! The search of one file, a step at a time.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fossick_outline::{Language, Outline};
use fossick_text::is_binary;
use grep_matcher::Matcher;
use twox_hash::XxHash3_64;

use super::block::{BlockEnd, Progress};
use super::{Scratch, Searcher, labels};
use crate::error::Error;
use crate::exec::CancelToken;
use crate::request::{BinaryFiles, DocumentText, FileChoice, Grep, GrepOutput};
use crate::result::{Counts, FileMatches, Findings};
use crate::select::{FileOpener, SelectedFile};
use crate::text::{Advance, Text};

/// Where a scan's text comes from.
pub(super) enum Source {
    File(SelectedFile),
    /// A pipe or the like, with the name that results give it.
    Reader(PathBuf),
}

/// A search that is under way.
pub(crate) struct Scan {
    source: Source,
    text: Text,
    /// Set if the text is a document's.
    document: Option<Arc<DocumentText>>,
    progress: Progress,
    prefilter: Prefilter,
    /// The last step ended inside the current block.
    is_mid_block: bool,
    not_utf8: bool,
    first_nul: Option<u32>,
    /// How much more text the request wants searched.
    bytes_left: usize,
    /// It has been counted among the searched files.
    is_counted: bool,
    /// Set once the search is over, while the scan waits for its lines' definitions to be found.
    labelling: Option<Labelling>,
}

/// A scan lets its text go while it waits, so that the memory of waiting calls does not add up.
struct Labelling {
    /// Has the deadline for the labels.
    token: CancelToken,
    /// Tells whether the file is the same when it is read again.
    text_hash: u64,
}

/// A multiline search needs the whole file in memory. Before it loads a large one, it reads through
/// it for text that every match must have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefilter {
    NotStarted,
    Running,
    Passed,
}

/// What a scan needs after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    /// Another step.
    Step,
    /// Another step, which may block for long, as the read of a pipe does.
    SlowStep,
    /// Another step, which takes much time and memory, as outlining a large file does. If it begins
    /// after `until`, it gives up at once.
    LongStep {
        until: Instant,
    },
    /// A call of [`Searcher::take_large_buffer`], and then another step.
    LargeBuffer,
    Done,
}

impl Source {
    pub(super) fn shown(&self) -> PathBuf {
        match self {
            Self::File(file) => file.shown(),
            Self::Reader(name) => name.clone(),
        }
    }
}

impl Scan {
    #[inline]
    pub(super) fn new(
        request: &Grep,
        source: Source,
        text: Text,
        document: Option<Arc<DocumentText>>,
    ) -> Self {
        let mut progress = Progress::new(request, text.bom_length);
        if request.definitions
            && request.output == GrepOutput::Lines
            && document.is_none()
            && let Source::File(file) = &source
        {
            progress.language = Language::of_file(file.name().as_ref(), text.head());
        }
        let mut first_nul = None;
        if request.binary == BinaryFiles::FirstMatch && is_binary(text.head()) {
            first_nul = memchr::memchr(0, text.head()).map(|at| at as u32);
            if request.output == GrepOutput::Lines {
                progress.lines.matches_left = progress.lines.matches_left.min(1);
            }
        }
        Self {
            first_nul,
            progress,
            source,
            text,
            document,
            prefilter: Prefilter::NotStarted,
            is_mid_block: false,
            not_utf8: false,
            bytes_left: request.max_file_bytes.unwrap_or(usize::MAX),
            is_counted: false,
            labelling: None,
        }
    }

    /// Frees what it can before a wait. Returns the memory that it still holds.
    pub(crate) fn pause(&mut self) -> usize {
        if !self.is_mid_block {
            self.text.give_up_large_buffer();
        }
        let document_bytes = self.document.as_ref().map_or(0, |document| document.bytes());
        let lines = &self.progress.lines;
        self.text.bytes() + lines.held_bytes() + lines.found.bytes() + document_bytes
    }

    /// Adds `matches` to `found`, with the file's path.
    fn emit(&mut self, mut matches: FileMatches, found: &mut Findings<FileMatches>) {
        matches.path = self.source.shown();
        matches.first_nul = self.first_nul;
        if let Some(expanded) = &mut matches.expanded {
            expanded.path.clone_from(&matches.path);
        }
        if let Some(document) = &self.document {
            matches.set_pages(|line| document.page_of(line));
        }
        // Counted before its first match, so that a page that ends here has it in its report.
        self.count_once(found);
        let bytes = matches.bytes();
        found.push(matches, bytes);
    }

    #[inline]
    fn count_once(&mut self, found: &mut Findings<FileMatches>) {
        if !self.is_counted {
            self.is_counted = true;
            found.counts.searched += 1;
        }
    }
}

impl Searcher {
    /// Searches the next block, and adds its matches to `found`. A file that cannot be read to its
    /// end is counted as skipped, and keeps the matches before that point.
    #[inline]
    pub(crate) fn step(
        &self,
        scan: &mut Scan,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
        found: &mut Findings<FileMatches>,
    ) -> Result<Next, Error> {
        let mut next = if scan.labelling.is_some() {
            Ok(Next::Done)
        } else {
            self.search_next_block(scan, opener, scratch)
        };
        if scan.progress.lines.found.lines().len() > 0 {
            if let (Some(language), Ok(next)) = (scan.progress.language, &next)
                && let Some(next) =
                    self.label_when_done(scan, language, *next, opener, scratch, &mut found.counts)
            {
                return Ok(next);
            }
            let lines = std::mem::take(&mut scan.progress.lines.found);
            scan.emit(lines, found);
        }
        if let Some(document) = &scan.document
            && matches!(next, Ok(Next::Done))
        {
            let has_match = scan.is_counted || scan.progress.count > 0;
            let counts = &mut found.counts;
            next =
                self.report_unshown(document, &scan.source, has_match, scratch, counts).and(next);
        }
        let is_complete = next.is_ok();
        match next {
            Ok(Next::Done) => scan.count_once(found),
            Ok(next) => return Ok(next),
            Err(error) => self.skip_after_error(&scan.source, &error, &mut found.counts)?,
        }
        let is_reported = match self.request.files {
            FileChoice::NotMatching => is_complete && scan.progress.count == 0,
            _ => scan.progress.count > 0,
        };
        if is_reported {
            let mut total = FileMatches::default();
            total.count = scan.progress.count;
            scan.emit(total, found);
        }
        if scan.not_utf8 {
            found.counts.not_utf8 += 1;
        }
        scratch.buffer = scan.text.take_buffer();
        Ok(Next::Done)
    }

    /// Finds the definitions of the scan's lines, once it has all of them. Until then, returns what
    /// the scan needs next.
    fn label_when_done(
        &self,
        scan: &mut Scan,
        language: Language,
        next: Next,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
        counts: &mut Counts,
    ) -> Option<Next> {
        if next != Next::Done {
            return Some(next);
        }
        let token = match scan.labelling.take() {
            Some(Labelling { token, text_hash }) => {
                let has_time = token.time_left() != Some(Duration::ZERO);
                if !has_time || self.read_again(scan, opener, scratch) != Some(text_hash) {
                    counts.skipped().add_unlabelled();
                    return None;
                }
                token
            }
            None => {
                let text = &scan.text.block()[..scan.progress.block_len];
                if labels::is_minified(text) {
                    return None;
                }
                let token = self.stop.token().for_extra();
                if text.len() > Outline::QUICK_BYTES {
                    let until = Instant::now() + token.time_left().unwrap_or_default();
                    let text_hash = XxHash3_64::oneshot(text);
                    scan.labelling = Some(Labelling { token, text_hash });
                    scratch.buffer = scan.text.take_buffer();
                    return Some(Next::LongStep { until });
                }
                token
            }
        };
        let text = &scan.text.block()[..scan.progress.block_len];
        if !self.label(&mut scan.progress.lines.found, language, text, &token) {
            counts.skipped().add_unlabelled();
        }
        None
    }

    /// Reads the whole text of the scan's file once more, and returns its hash.
    fn read_again(
        &self,
        scan: &mut Scan,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> Option<u64> {
        let Source::File(file) = &scan.source else { unreachable!("only a file is labelled") };
        scan.text = self.open_bytes(file, opener, scratch).ok()?;
        if scan.text.advance(true, &self.stop).ok()? != Advance::Block {
            return None;
        }
        let text = scan.text.block();
        let mut length = text.len();
        if length > scan.progress.block_len {
            // The search may have removed the CRs.
            length = self.remove_crs(text, &mut scan.progress);
        }
        Some(XxHash3_64::oneshot(&text[..length]))
    }

    /// Waits for one of the engine's few large buffers.
    pub(crate) fn take_large_buffer(&self, scan: &mut Scan) -> Result<(), Error> {
        scan.text.enlarge(self.resources.large_buffers.acquire(&self.stop)?);
        Ok(())
    }

    #[inline]
    fn search_next_block(
        &self,
        scan: &mut Scan,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> io::Result<Next> {
        let is_prefiltering = scan.prefilter == Prefilter::Running;
        if !scan.is_mid_block {
            let mut is_prose = false;
            if let Some(document) = &scan.document {
                self.regex.compile_prose_form(&self.resources.heavy_compiles, &self.stop);
                self.check_stop()?;
                is_prose = self.prose_finder(document).is_some();
            }
            let wants_whole_text = (self.regex.spans_lines && !is_prefiltering)
                || scan.progress.language.is_some()
                || is_prose;
            match scan.text.advance(wants_whole_text, &self.stop)? {
                Advance::Finished => return Ok(Next::Done),
                Advance::NeedsRoom => return self.make_room(scan, opener, scratch),
                Advance::Block => {}
            }
            if self.regex.has_non_ascii && !scan.not_utf8 {
                scan.not_utf8 = str::from_utf8(scan.text.block()).is_err();
            }
        }
        let is_last = scan.text.is_last_block();
        if is_prefiltering {
            if self.regex.prefilter().is_none_or(|it| it.is_match(scan.text.block()) != Ok(false)) {
                return self.end_prefilter(scan, opener, scratch);
            }
        } else {
            let _permit = self.heavy_permit()?;
            let (text, document) = (scan.text.block(), scan.document.as_deref());
            let end = self.search_block(text, document, is_last, &mut scan.progress, scratch)?;
            scan.is_mid_block = end == BlockEnd::Paused;
            match end {
                BlockEnd::Paused => return Ok(Next::Step),
                BlockEnd::HasEnough => return Ok(Next::Done),
                BlockEnd::Searched => {}
            }
        }
        scan.bytes_left = scan.bytes_left.saturating_sub(scan.text.block().len());
        Ok(match scan.source {
            _ if is_last || scan.bytes_left == 0 => Next::Done,
            Source::File(_) => Next::Step,
            Source::Reader(_) => Next::SlowStep,
        })
    }

    /// The text does not fit in a small buffer.
    #[cold]
    fn make_room(
        &self,
        scan: &mut Scan,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> io::Result<Next> {
        // So large a file is searched without its definitions.
        if scan.progress.language.take().is_some() {
            return Ok(Next::Step);
        }
        // Only a file's own bytes can be read again from the start.
        let can_read_again = matches!(scan.source, Source::File(_)) && scan.document.is_none();
        let can_prefilter = can_read_again && self.regex.spans_lines && !self.request.invert;
        match scan.prefilter {
            Prefilter::NotStarted if can_prefilter && self.regex.prefilter().is_some() => {
                scan.prefilter = Prefilter::Running;
                Ok(Next::Step)
            }
            // One line is too long for the prefilter.
            Prefilter::Running => self.end_prefilter(scan, opener, scratch),
            _ => Ok(Next::LargeBuffer),
        }
    }

    /// Goes back to the start of the file, for the real search.
    fn end_prefilter(
        &self,
        scan: &mut Scan,
        opener: &mut FileOpener<'_>,
        scratch: &mut Scratch,
    ) -> io::Result<Next> {
        let Source::File(file) = &scan.source else { unreachable!("only a file is prefiltered") };
        scan.text = self.open_bytes(file, opener, scratch)?;
        scan.prefilter = Prefilter::Passed;
        Ok(Next::Step)
    }
}
