//! The search of one file, a step at a time.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fossick_outline::{Language, Outline};
use fossick_text::{BINARY_PROBE_BYTES, is_binary, is_minified};
use grep_matcher::Matcher;
use twox_hash::XxHash3_64;

use super::block::{self, BlockEnd, FileProgress};
use super::{SearchWorker, Searcher, unshown};
use crate::error::Error;
use crate::exec::CancelToken;
use crate::request::{BinaryFiles, DocumentText, Excerpts, FileChoice, Grep, GrepOutput};
use crate::result::{Counts, Failure, FileMatches, Findings, OnNul, SkipReason};
use crate::select::{SelectedFile, skip_reason};
use crate::text::{Advance, Text};

/// Where a scan's text comes from.
pub(super) enum Origin {
    File(SelectedFile),
    /// A stream such as a pipe, with the name that results give as its path.
    Reader(PathBuf),
}

/// The search of one file, which can pause after any step and go on in another thread.
pub(crate) struct Scan {
    origin: Origin,
    text: Text,
    /// The document that the text was extracted from, if any.
    document: Option<Arc<DocumentText>>,
    progress: FileProgress,
    prefilter: Prefilter,
    /// The last step paused before the end of the current block of lines.
    is_mid_block: bool,
    /// The pattern is not ASCII, and some of the text is not UTF-8, so matches may be missed.
    not_utf8: bool,
    /// The offset of the first NUL byte, once one has been found that the request wants to know of.
    first_nul: Option<u32>,
    /// What a NUL does in this file, in an emulation.
    on_nul: OnNul,
    bytes_searched: usize,
    /// The file has been counted among the searched files.
    is_counted: bool,
    /// The state of a scan that has all its lines, and waits to find the definitions around them.
    labelling: Option<Labelling>,
}

/// What a scan keeps while it waits to find its lines' definitions. The text is not kept but read
/// again, so that the memory of waiting calls does not add up.
struct Labelling {
    /// The deadline for finding the definitions.
    token: CancelToken,
    /// The hash of the searched text, which tells whether the file is the same when it is read
    /// again.
    text_hash: u64,
}

/// How far a multiline search has got with its first pass over a large file. That pass looks for
/// text that every match must have, so that a file without it need not be held whole in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Prefilter {
    NotStarted,
    Running,
    Passed,
}

/// What a scan needs after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NextStep {
    /// The scan needs another step.
    Step,
    /// The scan's next step may block for long, as the read of a pipe does.
    SlowStep,
    /// The scan's next step takes much time and memory, as outlining a large file does. If the step
    /// begins after `until`, it gives up at once.
    LongStep {
        until: Instant,
    },
    /// The scan needs a call of [`Scan::take_large_buffer`], and then another step.
    LargeBuffer,
    Done,
}

impl Origin {
    fn is_named(&self) -> bool {
        match self {
            Self::File(file) => file.is_named(),
            Self::Reader(_) => true,
        }
    }

    pub(super) fn shown(&self) -> PathBuf {
        match self {
            Self::File(file) => file.shown(),
            Self::Reader(name) => name.clone(),
        }
    }

    /// Counts the file as skipped because of `error`. Fails if the error ends the whole call.
    pub(super) fn count_as_skipped(
        &self,
        error: &io::Error,
        searcher: &Searcher,
        counts: &mut Counts,
    ) -> Result<(), Error> {
        // The error may only mean that the call has ended.
        searcher.stop.check()?;
        counts.skip(skip_reason(error, || self.shown())?, || self.shown());
        if searcher.request.emulation.is_some() {
            counts.skipped().add_failure(Failure::File(self.shown(), error.to_string()));
        }
        Ok(())
    }
}

impl Scan {
    #[inline]
    pub(super) fn new(
        Searcher { request, regex, .. }: &Searcher,
        origin: Origin,
        mut text: Text,
        document: Option<Arc<DocumentText>>,
    ) -> Self {
        // rg counts offsets from after the BOM.
        let offset = if request.emulation.is_some() { 0 } else { text.bom_length };
        let mut progress = FileProgress::new(request, offset);
        if request.definitions
            && request.output == GrepOutput::Lines
            && document.is_none()
            && let Origin::File(file) = &origin
        {
            progress.language = Language::of_file(file.name().as_ref(), text.head());
            // A file in no known language can only be said to have the word.
            if progress.language.is_none() && request.excerpts == Some(Excerpts::Defined) {
                progress.lines.matches_left = 1;
                progress.lines.found.excerpts = Some(Box::default());
            }
        }
        let mut on_nul = OnNul::Search;
        if let Some(rules) = request.text_rules() {
            on_nul = if origin.is_named() { rules.on_nul_if_named } else { rules.on_nul };
            // rg looks only at the start of a text that it searches whole, and changes nothing in it.
            if regex.spans_lines && on_nul == OnNul::EndLine {
                on_nul = OnNul::Report;
            }
            text.look_for_nul(on_nul, !regex.spans_lines);
        } else if request.binary == BinaryFiles::FirstMatch && is_binary(text.head()) {
            text.look_for_nul(OnNul::Report, false);
        }
        Self {
            first_nul: None,
            on_nul,
            progress,
            origin,
            text,
            document,
            prefilter: Prefilter::NotStarted,
            is_mid_block: false,
            not_utf8: false,
            bytes_searched: 0,
            is_counted: false,
            labelling: None,
        }
    }

    /// Frees what the scan can do without while it waits. Returns the memory that it still holds.
    pub(crate) fn pause(&mut self) -> usize {
        if !self.is_mid_block {
            self.text.give_up_large_buffer();
        }
        let document_bytes = self.document.as_ref().map_or(0, |document| document.bytes());
        let lines = &self.progress.lines;
        self.text.bytes() + lines.held_bytes() + lines.found.bytes() + document_bytes
    }

    /// Adds `matches` to `found`, with the file's path.
    fn emit(
        &mut self,
        searcher: &Searcher,
        mut matches: FileMatches,
        found: &mut Findings<FileMatches>,
    ) {
        matches.path = self.origin.shown();
        (matches.first_nul, matches.on_nul) = (self.first_nul, self.on_nul);
        matches.spans_lines = searcher.regex.spans_lines;
        matches.continues_file = self.is_counted;
        matches.bytes_searched = self.bytes_searched as u64;
        if let Some(document) = &self.document {
            matches.set_pages(|line| document.page_of(line));
        }
        // Counted before its first match, so that a page that ends here has it in its report.
        self.count_once(found);
        searcher.report(matches, found);
    }

    #[inline]
    fn count_once(&mut self, found: &mut Findings<FileMatches>) {
        if !self.is_counted {
            self.is_counted = true;
            found.counts.searched += 1;
        }
    }

    /// Searches the next block, and adds its matches to `found`. A file that cannot be read to its
    /// end is counted as skipped, and keeps the matches before that point.
    #[inline]
    pub(crate) fn step(
        &mut self,
        worker: &mut SearchWorker<'_>,
        found: &mut Findings<FileMatches>,
    ) -> Result<NextStep, Error> {
        let searcher = worker.searcher;
        let mut next = if self.labelling.is_some() {
            Ok(NextStep::Done)
        } else {
            self.search_next_block(worker)
        };
        let has_new_lines = self.progress.lines.found.lines().len() > 0;
        if has_new_lines {
            if let (Some(language), Ok(next)) = (self.progress.language, &next)
                && let Some(next) = self.label_when_done(language, *next, worker, &mut found.counts)
            {
                return Ok(next);
            }
            let lines = std::mem::take(&mut self.progress.lines.found);
            self.emit(searcher, lines, found);
        }
        if let Some(document) = &self.document
            && matches!(next, Ok(NextStep::Done))
        {
            let has_match = self.is_counted || self.progress.count > 0;
            let counts = &mut found.counts;
            next = unshown::report(worker, document, &self.origin, has_match, counts).and(next);
        }
        let (is_complete, had_earlier_lines) = (next.is_ok(), self.is_counted && !has_new_lines);
        match next {
            Ok(NextStep::Done) if self.is_skipped_as_binary() => {
                found.counts.skip(SkipReason::Binary, || self.origin.shown());
                self.is_counted = true;
            }
            Ok(NextStep::Done) => self.count_once(found),
            Ok(next) => return Ok(next),
            Err(error) => self.origin.count_as_skipped(&error, searcher, &mut found.counts)?,
        }
        let count = self.progress.count;
        let is_reported = match searcher.request.text_rules() {
            Some(rules) if rules.reports_every_file => is_complete,
            Some(_) => count > 0 || had_earlier_lines,
            None if searcher.request.files == FileChoice::NotMatching => is_complete && count == 0,
            None => count > 0,
        };
        if is_reported {
            let mut total = FileMatches::default();
            total.count = self.progress.count;
            self.emit(searcher, total, found);
        }
        if self.not_utf8 {
            found.counts.not_utf8 += 1;
        }
        worker.scratch.buffer = self.text.take_buffer();
        Ok(NextStep::Done)
    }

    /// Whether an emulation has left the file at a NUL so early that the index calls it binary. It is
    /// counted alike with and without the index.
    #[inline]
    fn is_skipped_as_binary(&self) -> bool {
        self.on_nul == OnNul::Stop
            && self.first_nul.is_some_and(|at| (at as usize) < BINARY_PROBE_BYTES)
    }

    /// Takes note of the first NUL, once the text has met it.
    #[inline]
    fn note_nul(&mut self, request: &Grep) {
        if let (None, Some(offset)) = (self.first_nul, self.text.first_nul) {
            self.first_nul = Some(u32::try_from(offset).unwrap_or(u32::MAX));
            if request.binary == BinaryFiles::FirstMatch && request.output == GrepOutput::Lines {
                self.progress.lines.matches_left = self.progress.lines.matches_left.min(1);
            }
        }
    }

    /// Finds the definitions of the scan's lines, once it has all of them. Until then, returns what
    /// the scan needs next.
    fn label_when_done(
        &mut self,
        language: Language,
        next: NextStep,
        worker: &mut SearchWorker<'_>,
        counts: &mut Counts,
    ) -> Option<NextStep> {
        if next != NextStep::Done {
            return Some(next);
        }
        let token = match self.labelling.take() {
            Some(Labelling { token, text_hash }) => {
                let has_time = token.time_left() != Some(Duration::ZERO);
                if !has_time || self.read_again(worker) != Some(text_hash) {
                    counts.skipped().add_unlabelled();
                    return None;
                }
                token
            }
            None => {
                let text = &self.text.block()[..self.progress.block_len];
                if worker.searcher.only_uses_names(language, text) {
                    self.progress.lines.found.excerpts = Some(Box::default());
                    return None;
                }
                // Minified code is the slowest to outline, and a label would say nothing of a line
                // that holds hundreds of definitions.
                if is_minified(text) {
                    return None;
                }
                let token = worker.searcher.stop.token().for_extra();
                if text.len() > Outline::QUICK_BYTES {
                    let until = Instant::now() + token.time_left().unwrap_or_default();
                    let text_hash = XxHash3_64::oneshot(text);
                    self.labelling = Some(Labelling { token, text_hash });
                    worker.scratch.buffer = self.text.take_buffer();
                    return Some(NextStep::LongStep { until });
                }
                token
            }
        };
        let text = &self.text.block()[..self.progress.block_len];
        if !worker.searcher.label(&mut self.progress.lines.found, language, text, &token) {
            counts.skipped().add_unlabelled();
        }
        None
    }

    /// Reads the whole text of the scan's file once more, and returns its hash.
    fn read_again(&mut self, worker: &mut SearchWorker<'_>) -> Option<u64> {
        let Origin::File(file) = &self.origin else { unreachable!("only a file is labelled") };
        self.text = worker.open_bytes(file).ok()?;
        if self.text.advance(true, &worker.searcher.stop).ok()? != Advance::Block {
            return None;
        }
        let text = self.text.block();
        let mut length = text.len();
        if length > self.progress.block_len {
            // The search may have removed the CRs.
            length = self.progress.remove_crs(&worker.searcher.regex, text);
        }
        Some(XxHash3_64::oneshot(&text[..length]))
    }

    /// Waits for one of the engine's few large buffers.
    pub(crate) fn take_large_buffer(&mut self, searcher: &Searcher) -> Result<(), Error> {
        self.text.enlarge(searcher.resources.large_buffers.acquire(&searcher.stop)?);
        Ok(())
    }

    #[inline]
    fn search_next_block(&mut self, worker: &mut SearchWorker<'_>) -> io::Result<NextStep> {
        let searcher @ Searcher { request, regex, resources, stop, .. } = worker.searcher;
        let is_prefiltering = self.prefilter == Prefilter::Running;
        if !self.is_mid_block {
            let mut is_prose = false;
            if let Some(document) = &self.document {
                regex.compile_prose_form(&resources.heavy_compiles, stop);
                searcher.check_stop()?;
                is_prose = searcher.prose_finder(document).is_some();
            }
            let wants_whole_text = (regex.spans_lines && !is_prefiltering)
                || self.progress.language.is_some()
                || is_prose;
            let advance = self.text.advance(wants_whole_text, stop)?;
            self.note_nul(request);
            match advance {
                Advance::Finished => return Ok(NextStep::Done),
                Advance::NeedsRoom => return self.make_room(worker),
                Advance::Block => {}
            }
            if regex.has_non_ascii && !self.not_utf8 {
                self.not_utf8 = str::from_utf8(self.text.block()).is_err();
            }
        }
        let is_last = self.text.is_last_block();
        if is_prefiltering {
            if regex.prefilter().is_none_or(|it| it.is_match(self.text.block()) != Ok(false)) {
                return self.end_prefilter(worker);
            }
        } else {
            let _permit = searcher.heavy_permit()?;
            let (text, document) = (self.text.block(), self.document.as_deref());
            let end = block::search(worker, text, document, is_last, &mut self.progress)?;
            self.is_mid_block = end == BlockEnd::Paused;
            match end {
                BlockEnd::Paused => return Ok(NextStep::Step),
                BlockEnd::HasEnough => return Ok(NextStep::Done),
                BlockEnd::Searched => {}
            }
        }
        self.bytes_searched += self.text.block().len();
        let has_enough = request.max_file_bytes.is_some_and(|most| self.bytes_searched >= most);
        Ok(match self.origin {
            _ if is_last || has_enough => NextStep::Done,
            Origin::File(_) => NextStep::Step,
            Origin::Reader(_) => NextStep::SlowStep,
        })
    }

    /// Chooses how to go on when the text that is needed at once does not fit in an ordinary
    /// buffer.
    #[cold]
    fn make_room(&mut self, worker: &mut SearchWorker<'_>) -> io::Result<NextStep> {
        // So large a file is searched without its definitions.
        if self.progress.language.take().is_some() {
            return Ok(NextStep::Step);
        }
        // Only a file's own bytes can be read again from the start.
        let can_read_again = matches!(self.origin, Origin::File(_)) && self.document.is_none();
        let Searcher { regex, request, .. } = worker.searcher;
        let can_prefilter = can_read_again && regex.spans_lines && !request.invert;
        match self.prefilter {
            Prefilter::NotStarted if can_prefilter && regex.prefilter().is_some() => {
                self.prefilter = Prefilter::Running;
                Ok(NextStep::Step)
            }
            // One line is too long for the prefilter.
            Prefilter::Running => self.end_prefilter(worker),
            _ => Ok(NextStep::LargeBuffer),
        }
    }

    /// Ends a multiline search's first pass, and goes back to the start of the file for the real
    /// search.
    fn end_prefilter(&mut self, worker: &mut SearchWorker<'_>) -> io::Result<NextStep> {
        let Origin::File(file) = &self.origin else { unreachable!("only a file is prefiltered") };
        self.text = worker.open_bytes(file)?;
        self.text.look_for_nul(self.on_nul, false);
        (self.prefilter, self.bytes_searched) = (Prefilter::Passed, 0);
        Ok(NextStep::Step)
    }
}
