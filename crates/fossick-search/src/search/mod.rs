//! Searches one file or stream at a time, and gives its matches.
//!
//! A [`Searcher`] is the compiled request, which all threads share, and a [`SearchWorker`] is what
//! one thread keeps from file to file. [`open`] turns a selected file into a [`Scan`]. Each
//! [step](Scan::step) of the scan searches one [`block`] of lines, and [`collect`] gathers the
//! matching ones with their context. [`labels`] finds the definitions around them. A scan can be
//! put down after any step and taken up by another thread. Nothing here decides when or where.

mod block;
mod collect;
mod crlf;
mod document_cache;
mod excerpts;
mod finder;
mod labels;
mod multiline;
pub(crate) mod open;
mod outline_cache;
mod race;
mod ranges;
mod replace;
mod scan;
mod spans;
mod unshown;
mod window;
mod worker;

use std::io;
use std::sync::Arc;

use fossick_text::Encoding;
use regex_automata::util::pool::Pool;

use crate::error::{Error, ErrorKind};
use crate::exec::{ComputePool, MemoryBudget, Permit, Semaphore, Stop};
use crate::limits::CONTEXT_LINES;
use crate::pattern::Regex;
use crate::request::{DocumentText, FileChoice, Formatter, Grep, GrepOutput};
use crate::result::{FileMatches, Findings};
use crate::select::{Candidates, Workspace};
use crate::text::Decoding;
pub(crate) use document_cache::DocumentCache;
use finder::MatchFinder;
pub(crate) use outline_cache::OutlineCache;
pub(crate) use scan::{NextStep, Scan};
use worker::Scratch;
pub(crate) use worker::SearchWorker;

/// What all of an engine's searches share.
pub(crate) struct SearchResources {
    pub(crate) documents: DocumentCache,
    pub(crate) outlines: OutlineCache,
    pub(crate) memory: Arc<MemoryBudget>,
    pub(crate) compute: Arc<ComputePool>,
    /// Permits to hold a text that is too long for an ordinary buffer.
    pub(crate) large_buffers: Semaphore,
    /// Permits to compile a heavy pattern, which is one of over 100 characters. Compiling cannot be
    /// interrupted, so without a limit, abandoned calls would pile up and starve the host.
    pub(crate) heavy_compiles: Semaphore,
    /// Permits to search with a heavy pattern. A search cannot be interrupted either.
    pub(crate) heavy_searches: Semaphore,
}

/// One grep request with its compiled patterns, which all the threads of its search share.
pub(crate) struct Searcher {
    request: Grep,
    regex: Regex,
    encoding: Encoding,
    resources: Arc<SearchResources>,
    stop: Arc<Stop>,
    /// The buffers of the threads that have served this search.
    scratches: Pool<Scratch>,
}

impl Searcher {
    /// Checks the request, and compiles its patterns.
    pub(crate) fn new(
        mut request: Grep,
        resources: &Arc<SearchResources>,
        stop: &Arc<Stop>,
    ) -> Result<Self, Error> {
        let _span = tracing::debug_span!("compile").entered();
        if request.before.max(request.after) > CONTEXT_LINES {
            return Err(Error::too_large("the context", CONTEXT_LINES, "lines"));
        }
        let encoding = match &request.encoding {
            Some(label) => Encoding::for_label(label)
                .map_err(|error| Error::new(ErrorKind::InvalidArgument, error.to_string()))?,
            None => Encoding::UTF_8,
        };
        match request.files {
            FileChoice::Matching => request.match_ranges |= request.replacement.is_some(),
            FileChoice::NotMatching => {
                (request.output, request.lines_of_one_file) = (GrepOutput::Files, false);
            }
            FileChoice::All => request.patterns = vec![String::new()],
        }
        let regex = Regex::compile(&request, &resources.heavy_compiles, stop)?;
        Ok(Self {
            request,
            regex,
            encoding,
            resources: resources.clone(),
            stop: stop.clone(),
            scratches: Pool::new(Scratch::default),
        })
    }

    /// Tells the searcher that the request's paths are all files, before the search begins. A
    /// request for `lines_of_one_file` with one path then gives lines.
    pub(crate) fn note_only_files(&mut self) {
        if self.request.lines_of_one_file && self.request.paths.len() == 1 {
            self.request.output = GrepOutput::Lines;
        }
    }

    pub(crate) fn request(&self) -> &Grep {
        &self.request
    }

    /// What the index of `workspace` says about this search, if it can be used.
    pub(crate) fn candidates(&self, workspace: &Workspace) -> Option<Candidates> {
        Candidates::new(workspace, &self.regex, &self.request, self.encoding)
    }

    /// Adds `matches` to `found`, in the form that the request's formatter gives them, if it does.
    #[inline]
    pub(crate) fn report(&self, mut matches: FileMatches, found: &mut Findings<FileMatches>) {
        if let Some(Formatter(format)) = &self.request.formatter {
            if let Some(output) = found.last_mut().and_then(FileMatches::output_mut) {
                let length = output.len();
                if format(&matches, output) {
                    let added = output.len() - length;
                    return found.add_bytes(added);
                }
            } else {
                let mut output = Vec::new();
                if format(&matches, &mut output) {
                    matches = FileMatches::of_output(output);
                }
            }
        }
        let bytes = matches.bytes();
        found.push(matches, bytes);
    }

    #[inline]
    fn decoding(&self) -> Decoding {
        Decoding::new(self.encoding, self.request.text_rules())
    }

    /// The finder for `document` that also matches across hyphens, ligatures and wrapped lines.
    /// `None` if the document is searched with the patterns as they are.
    fn prose_finder(&self, document: &DocumentText) -> Option<MatchFinder<'_>> {
        // The line ends that the prose form matches could not be told from the pattern's own.
        if self.regex.spans_lines && !document.has_wrapped_lines {
            return None;
        }
        let prose = self.regex.prose_matcher()?;
        Some(MatchFinder::prose(&self.regex, prose, document.has_wrapped_lines, &self.stop))
    }

    /// Waits for a permit to search, if the pattern is long enough to be slow. Other patterns need
    /// none.
    #[inline]
    fn heavy_permit(&self) -> io::Result<Option<Permit>> {
        if !self.regex.is_heavy {
            return Ok(None);
        }
        self.resources.heavy_searches.acquire(&self.stop).map(Some).map_err(io::Error::other)
    }

    #[inline]
    fn check_stop(&self) -> io::Result<()> {
        self.stop.check().map_err(io::Error::other)
    }
}
