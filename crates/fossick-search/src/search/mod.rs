//! Searches one file or stream at a time, and gives its matches.
//!
//! [`open`] turns a selected file into a [`Scan`]. Each [step](Searcher::step) of the scan searches
//! one [`block`] of lines, and [`collect`] gathers the matching ones with their context. A scan can
//! be put down after any step and taken up by another thread. Nothing here decides when or where.

mod block;
mod collect;
mod crlf;
mod document_cache;
mod open;
mod scan;
mod spans;
mod window;

use std::ops::Range;
use std::sync::Arc;

use fossick_text::Encoding;
use grep_regex::RegexMatcher;
use regex_automata::util::pool::{Pool, PoolGuard};

use crate::error::{Error, ErrorKind};
use crate::exec::{ComputePool, MemoryBudget, Semaphore, Stop};
use crate::index::Query;
use crate::limits::CONTEXT_LINES;
use crate::pattern::Regex;
use crate::request::Grep;
pub(crate) use document_cache::DocumentCache;
pub(crate) use open::{Extraction, Opened};
pub(crate) use scan::{Next, Scan};

/// What all of an engine's searches share.
pub(crate) struct SearchResources {
    pub(crate) documents: DocumentCache,
    pub(crate) memory: Arc<MemoryBudget>,
    pub(crate) compute: Arc<ComputePool>,
    pub(crate) large_buffers: Semaphore,
    /// Neither compiling nor searching can be interrupted. Without these two limits, abandoned
    /// calls with heavy patterns would pile up and starve the host.
    pub(crate) heavy_compiles: Semaphore,
    pub(crate) heavy_searches: Semaphore,
}

/// One request's search. Any number of threads use it at once.
pub(crate) struct Searcher {
    request: Grep,
    regex: Regex,
    encoding: Encoding,
    resources: Arc<SearchResources>,
    stop: Arc<Stop>,
    scratches: Pool<Scratch, NewScratch>,
}

type NewScratch = Box<dyn Fn() -> Scratch + Send + Sync>;
pub(crate) type ScratchGuard<'a> = PoolGuard<'a, Scratch, NewScratch>;

/// What one thread reuses from file to file.
pub(crate) struct Scratch {
    /// Its own clone, so that it shares no DFA cache with other threads.
    matcher: RegexMatcher,
    line_searcher: Option<grep_searcher::Searcher>,
    ranges: Vec<Range<usize>>,
    buffer: Vec<u8>,
}

impl Searcher {
    /// Checks the request, and compiles its patterns.
    pub(crate) fn new(
        request: Grep,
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
        let regex = Regex::compile(&request, &resources.heavy_compiles, stop)?;
        let matcher = regex.matcher.clone();
        let new_scratch = move || Scratch {
            matcher: matcher.clone(),
            line_searcher: None,
            ranges: Vec::new(),
            buffer: Vec::new(),
        };
        Ok(Self {
            request,
            regex,
            encoding,
            resources: resources.clone(),
            stop: stop.clone(),
            scratches: Pool::new(Box::new(new_scratch)),
        })
    }

    /// What to ask the index of each file, if it can say anything.
    pub(crate) fn index_query(&self) -> Option<Query> {
        Query::new(&self.regex, self.request.invert, self.encoding)
    }

    pub(crate) fn scratch(&self) -> ScratchGuard<'_> {
        self.scratches.get()
    }
}
