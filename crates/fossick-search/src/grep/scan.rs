//! Searching one file, block by block.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use fossick_text::{Encoding, is_binary};
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use grep_searcher::Searcher;

use super::block::{self, Progress};
use super::pattern::Pattern;
use super::{FileMatches, Grep};
use crate::cache::{Content, Known, Probe};
use crate::cancel::{Halt, Stop};
use crate::engine::Parts;
use crate::limits::CONTEXT_LINES;
use crate::run::Turn;
use crate::seams::Moment;
use crate::text::{Advance, Text};
use crate::walk::{File, Foreseen, Pause, Visitor};
use crate::{Error, ErrorKind, SkipReason};

pub(super) struct Grepper {
    pub(super) request: Grep,
    pub(super) pattern: Pattern,
    pub(super) encoding: Encoding,
    /// `None` if the cache's filters can say nothing about this search.
    probe: Option<Probe>,
    pub(super) parts: Arc<Parts>,
    /// What to search in place of a file, until the search takes it.
    pub(super) reader: Option<Mutex<Option<Box<dyn Read + Send>>>>,
}

pub(super) struct Scratch {
    pub(super) matcher: RegexMatcher,
    pub(super) searcher: Option<Searcher>,
    pub(super) ranges: Vec<Range<usize>>,
    buffer: Vec<u8>,
}

/// A file that is being searched.
pub(super) struct Scan {
    text: Text,
    progress: Progress,
    gate: Gate,
    /// The search paused inside the current block.
    is_mid_block: bool,
    not_utf8: bool,
}

/// A multiline search skims a large file for text that a match needs, before it holds it whole.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gate {
    Untried,
    Skimming,
    Passed,
}

/// Why a scan stopped.
pub(super) enum Break {
    Pause { until_first: bool },
    Io(io::Error),
    Halt(Halt),
}

impl From<io::Error> for Break {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Halt> for Break {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl Grepper {
    pub(super) fn new(request: Grep, parts: Arc<Parts>, stop: &Stop) -> Result<Self, Halt> {
        if request.before.max(request.after) > CONTEXT_LINES {
            return Err(Error::too_large("the context", CONTEXT_LINES, "lines").into());
        }
        let encoding = match &request.encoding {
            Some(label) => Encoding::for_label(label)
                .map_err(|error| Error::new(ErrorKind::InvalidArgument, error.to_string()))?,
            None => Encoding::UTF_8,
        };
        let _ = parts.door.seams.at(Moment::Compile, Default::default);
        let pattern = Pattern::compile(&request, || parts.heavy_compiles.take(stop))?;
        let can_probe = parts.cache.is_on() && encoding == Encoding::UTF_8 && !request.invert;
        let probe = can_probe.then(|| Probe::new(&pattern.needs)).flatten();
        Ok(Self { request, pattern, encoding, probe, parts, reader: None })
    }

    #[inline]
    fn run(
        &self,
        file: File<'_>,
        scan: &mut Scan,
        scratch: &mut Scratch,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Break> {
        loop {
            let is_skimming = scan.gate == Gate::Skimming;
            if !std::mem::take(&mut scan.is_mid_block) {
                match scan.text.advance(self.pattern.spans_lines && !is_skimming, turn.stop)? {
                    Advance::Finished => return Ok(()),
                    Advance::NeedsRoom => {
                        self.make_room(file, scan, turn)?;
                        continue;
                    }
                    Advance::Block => {}
                }
                if self.pattern.has_non_ascii && !scan.not_utf8 {
                    scan.not_utf8 = str::from_utf8(scan.text.block()).is_err();
                }
            }
            let is_last = scan.text.is_last_block();
            if let Some(gate) = is_skimming.then(|| self.pattern.gate()).flatten() {
                if gate.is_match(scan.text.block()) != Ok(false) {
                    self.pass_gate(file, scan, turn)?;
                    continue;
                }
            } else {
                let wait_turn = || self.parts.heavy_searches.take(turn.stop);
                let _permit = self.pattern.is_heavy.then(wait_turn).transpose()?;
                let searched = self.search_block(
                    scan.text.block(),
                    is_last,
                    &mut scan.progress,
                    scratch,
                    turn,
                );
                self.hand_on(file, &mut scan.progress, turn);
                scan.is_mid_block = matches!(searched, Err(Break::Pause { .. }));
                if searched? == block::Wanted::NoMore {
                    return Ok(());
                }
            }
            if is_last {
                return Ok(());
            } else if turn.is_over() || self.reader.is_some() {
                // The next read of a pipe may take long, so what has been found goes out first.
                scan.text.shrink();
                return Err(Break::Pause { until_first: false });
            }
        }
    }

    #[cold]
    fn make_room(
        &self,
        file: File<'_>,
        scan: &mut Scan,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Break> {
        // Only a file can be read again from its start.
        let is_file = self.reader.is_none() && scan.progress.document.is_none();
        let can_skim = self.pattern.spans_lines && !self.request.invert && is_file;
        match scan.gate {
            Gate::Untried if can_skim && self.pattern.gate().is_some() => {
                scan.gate = Gate::Skimming
            }
            Gate::Skimming => self.pass_gate(file, scan, turn)?,
            // A later file that held the last permit could wait for ever for an earlier one.
            _ if !turn.is_first => return Err(Break::Pause { until_first: true }),
            _ => scan.text.enlarge(self.parts.large_buffers.take(turn.stop)?),
        }
        Ok(())
    }

    fn pass_gate(
        &self,
        file: File<'_>,
        scan: &mut Scan,
        turn: &mut Turn<'_, Self>,
    ) -> io::Result<()> {
        (scan.text, scan.gate) = (self.open_bytes(file, turn, Vec::new())?, Gate::Passed);
        Ok(())
    }

    /// Passes on the lines found so far.
    #[inline]
    fn hand_on(&self, file: File<'_>, progress: &mut Progress, turn: &Turn<'_, Self>) {
        if progress.lines.found.lines().len() > 0 {
            let found = std::mem::take(&mut progress.lines.found);
            Self::emit(file, found, progress, turn);
        }
    }

    fn emit(
        file: File<'_>,
        mut found: FileMatches,
        progress: &mut Progress,
        turn: &Turn<'_, Self>,
    ) {
        found.path = file.shown();
        if let Some(document) = &progress.document {
            found.set_pages(document);
        }
        let (mut lane, bytes) = (turn.lane(), found.bytes());
        if !std::mem::replace(&mut progress.is_counted, true) {
            lane.output.tally().searched += 1;
        }
        lane.output.push(found, bytes);
    }

    #[inline]
    fn visit_with(
        &self,
        file: File<'_>,
        paused: Option<Scan>,
        scratch: &mut Scratch,
        turn: &mut Turn<'_, Self>,
    ) -> Result<Option<Pause<Scan>>, Halt> {
        let mut scan = match paused {
            Some(scan) => scan,
            None => match self.open(file, turn, std::mem::take(&mut scratch.buffer)) {
                Err(error) => {
                    turn.stop.check()?;
                    return file.pass_over(&error, turn).map(|()| None);
                }
                Ok((text, None)) if !file.dir.is_one_file && is_binary(text.head()) => {
                    scratch.buffer = text.into_buffer();
                    turn.lane().output.tally().skipped.add(SkipReason::Binary, || file.shown());
                    return Ok(None);
                }
                Ok((text, document)) => {
                    if document.as_ref().is_some_and(|it| it.is_partial) {
                        turn.lane().output.tally().partial_documents += 1;
                    }
                    let progress = Progress::new(&self.request, text.skipped, document);
                    Scan {
                        text,
                        progress,
                        gate: Gate::Untried,
                        is_mid_block: false,
                        not_utf8: false,
                    }
                }
            },
        };
        match self.run(file, &mut scan, scratch, turn) {
            Err(Break::Halt(halt)) => return Err(halt),
            Err(Break::Pause { until_first }) => {
                let document_bytes = scan.progress.document.as_ref().map_or(0, |it| it.bytes());
                let bytes = scan.text.bytes() + scan.progress.lines.held_bytes() + document_bytes;
                return Ok(Some(Pause { state: scan, bytes, until_first }));
            }
            Err(Break::Io(error)) => {
                turn.stop.check()?;
                file.pass_over(&error, turn)?;
                scan.progress.is_counted |= scan.progress.count == 0;
            }
            Ok(()) => {}
        }
        if scan.progress.count > 0 {
            let mut found = FileMatches::default();
            found.count = scan.progress.count;
            Self::emit(file, found, &mut scan.progress, turn);
        }
        if !scan.progress.is_counted || scan.not_utf8 {
            let mut lane = turn.lane();
            let tally = lane.output.tally();
            tally.searched += u64::from(!scan.progress.is_counted);
            tally.not_utf8 += u64::from(scan.not_utf8);
        }
        scratch.buffer = scan.text.into_buffer();
        Ok(None)
    }
}

impl Visitor for Grepper {
    type Item = FileMatches;
    type Scratch = Box<Scratch>;
    type Paused = Scan;

    const READS: bool = true;

    #[inline]
    fn foresee(&self, known: &Known) -> Option<Foreseen> {
        match &known.content {
            Content::Binary if self.encoding == Encoding::UTF_8 => Some(Foreseen::Binary),
            // A multiline search must still report a file that is too large for it.
            Content::Text { is_huge: true, .. } if self.pattern.spans_lines => None,
            Content::Text { filter, not_utf8, .. } if !self.probe.as_ref()?.may_match(filter) => {
                Some(Foreseen::NoMatch { not_utf8: *not_utf8 && self.pattern.has_non_ascii })
            }
            _ => None,
        }
    }

    fn is_document(&self, name: &OsStr) -> bool {
        self.request.documents.is_some_and(|it| it.extractor.kind_of(name.as_ref()).is_some())
    }

    #[inline]
    fn prefetch(&self, known: &Known) {
        if let (Some(probe), Content::Text { filter, .. }) = (&self.probe, &known.content) {
            probe.prefetch(filter);
        }
    }

    fn visit(
        &self,
        file: File<'_>,
        paused: Option<Scan>,
        turn: &mut Turn<'_, Self>,
    ) -> Result<Option<Pause<Scan>>, Halt> {
        let mut scratch = turn.scratch.take().unwrap_or_else(|| {
            let matcher = self.pattern.matcher.clone();
            Box::new(Scratch { matcher, searcher: None, ranges: Vec::new(), buffer: Vec::new() })
        });
        let visited = self.visit_with(file, paused, &mut scratch, turn);
        *turn.scratch = Some(scratch);
        visited
    }
}
