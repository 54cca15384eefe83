//! A fast pass that rules out lines, for a regex that has no literal to search for.
//!
//! A DFA must wait for one table lookup before it can start the next. Lines are matched apart from
//! each other, so this steps through several runs of lines at once, and their lookups overlap.
//!
//! It never rules out a line that matches. Its table is regex-automata's DFA for the
//! [ASCII form](rewrite::for_ascii) of the regex, started afresh after each LF. Whatever that
//! cannot decide makes the line a candidate, as a match does: a byte outside ASCII, a state that
//! the table has no room for, or a last line with no LF. grep-regex then searches the candidates.

use std::array;
use std::ops::Range;

use memchr::{memchr, memrchr};
use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_syntax::hir::Hir;

use super::rewrite;

/// How many runs of lines are stepped through at once. Their states fit in registers.
const RUNS: usize = 8;
/// How many bytes of each run of lines are stepped through between two checks for a possible match.
const CHUNK: usize = 16;
/// The longest run of lines that is filtered. A longer run is mostly one line, which gains nothing.
const RUN_BYTES: usize = 256 << 10;
/// The largest NFA that a filter is built from. The time to build each state grows with that size.
const NFA_BYTES: usize = 32 << 10;

/// The filter's state at the start of a line.
const START: u8 = 0;
/// The filter's state once the line may match. No byte leads out of this state.
const CANDIDATE: u8 = u8::MAX;

/// A small DFA that rules out the lines in which a regex cannot match.
pub(crate) struct LineFilter {
    /// The DFA's next state, by byte and then by state. With `u8` indexes, no bounds are checked.
    table: Box<[[u8; 256]; 256]>,
}

impl LineFilter {
    /// Builds the filter for the regex `hir`. `None` if the regex is too large.
    pub(super) fn new(hir: &Hir) -> Option<Self> {
        let ascii = rewrite::for_ascii(hir, false);
        let config = thompson::Config::new()
            .utf8(false)
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(NFA_BYTES));
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(&ascii).ok()?;
        // Clearing the cache would renumber the states, so make that an error.
        let config = DFA::config().minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let mut cache = dfa.create_cache();

        let mut table: Box<[[u8; 256]; 256]> = vec![[CANDIDATE; 256]; 256].try_into().ok()?;
        let last_known_byte = if rewrite::needs_unicode(hir) { 0x7F } else { 0xFF };
        let known_bytes: Vec<u8> = (0..=last_known_byte).collect();
        let classes = dfa.byte_classes();
        // Breadth first, so that the states that are left out are those that text seldom reaches.
        let mut states = vec![dfa.start_state(&mut cache, &start::Config::new()).ok()?];
        let mut number = 0;
        while let Some(&state) = states.get(number) {
            for bytes in known_bytes.chunk_by(|&a, &b| classes.get(a) == classes.get(b)) {
                let next = dfa.next_state(&mut cache, state, bytes[0]).ok()?;
                if next.is_match() {
                    continue;
                }
                let next_number = states.iter().position(|&it| it == next).unwrap_or(states.len());
                if next_number == usize::from(CANDIDATE) {
                    continue;
                }
                if next_number == states.len() {
                    states.push(next);
                }
                for &byte in bytes {
                    table[usize::from(byte)][number] = next_number as u8;
                }
            }
            // A match shows one byte late. grep-searcher gives the regex some lines with their LF,
            // and some without.
            let ends_match = dfa.next_state(&mut cache, state, b'\n').ok()?.is_match()
                || dfa.next_eoi_state(&mut cache, state).ok()?.is_match();
            table[usize::from(b'\n')][number] = if ends_match { CANDIDATE } else { START };
            number += 1;
        }
        Some(Self { table })
    }

    /// The ranges of whole lines of `text` that may match, in order. No line outside them matches.
    pub(crate) fn candidates(&self, text: &[u8]) -> Vec<Range<usize>> {
        let Some(mut chunks) = self.candidate_chunks(text) else {
            return std::iter::once(0..text.len()).collect();
        };
        if !text.ends_with(b"\n") {
            chunks.push(text.len() - 1..text.len());
        }
        chunks.sort_unstable_by_key(|chunk| chunk.start);
        let mut candidates: Vec<Range<usize>> = Vec::new();
        for chunk in chunks {
            if candidates.last().is_some_and(|last| chunk.end <= last.end) {
                continue;
            }
            let lines = lines_around(text, chunk);
            match candidates.last_mut() {
                Some(last) if lines.start <= last.end => last.end = lines.end,
                _ => candidates.push(lines),
            }
        }
        candidates
    }

    /// The short ranges of `text` in which the DFA found that a line may match. `None` if the text
    /// cannot be split into runs of lines.
    fn candidate_chunks(&self, text: &[u8]) -> Option<Vec<Range<usize>>> {
        let starts: [usize; RUNS] = array::from_fn(|run| line_start(text, text.len() / RUNS * run));
        let run_len = |run: usize| starts.get(run + 1).unwrap_or(&text.len()) - starts[run];
        let len = (0..RUNS).map(run_len).max()?.next_multiple_of(CHUNK);
        if len == 0 || len > text.len().min(RUN_BYTES) {
            return None;
        }
        // All runs take the length of the longest, so they overlap. One that would pass the end of
        // the text starts earlier, maybe inside a line: a line that another run reads whole.
        let starts = starts.map(|start| start.min(text.len() - len));
        let runs = starts.map(|start| &text[start..].as_chunks::<CHUNK>().0[..len / CHUNK]);

        let mut found = Vec::new();
        let mut states = [START; RUNS];
        for index in 0..len / CHUNK {
            let chunks = runs.map(|run| run[index]);
            for at in 0..CHUNK {
                for (state, chunk) in states.iter_mut().zip(&chunks) {
                    *state = self.table[usize::from(chunk[at])][usize::from(*state)];
                }
            }
            for (state, start) in states.iter_mut().zip(starts) {
                if *state == CANDIDATE {
                    found.push(start + index * CHUNK..start + (index + 1) * CHUNK);
                    // Each line that the chunk touches is a candidate, so the state is of no
                    // account until the next line starts.
                    *state = START;
                }
            }
        }
        Some(found)
    }
}

fn line_start(text: &[u8], at: usize) -> usize {
    memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1)
}

/// The range of the whole lines of `text` that hold `bytes`, which must not be empty.
pub(super) fn lines_around(text: &[u8], bytes: Range<usize>) -> Range<usize> {
    let end = memchr(b'\n', &text[bytes.end - 1..]).map_or(text.len(), |at| bytes.end + at);
    line_start(text, bytes.start)..end
}
