//! A regex's required literals, as terms to look up.

use std::io;

use fixedbitset::FixedBitSet;

use super::grams::Term;
use super::segment::Segment;
use crate::pattern::{OpenLetters, Regex, RequiredLiterals};

/// The most terms that are looked up for one alternative of a regex. More would rule out next to no
/// more files.
const TERMS_PER_ALTERNATIVE: usize = 24;
/// The most terms in one query. With more, the look-ups could take longer than the search that they
/// spare.
const MAX_TERMS: usize = 8192;
/// Searching a file costs about as much as reading this many bytes of postings.
const BYTES_PER_CANDIDATE: usize = 4096;

/// The grams that a piece of text must have in order to match a regex.
#[derive(Debug)]
pub(crate) struct Query {
    condition: TermCondition,
    /// Whether a match can span lines, and so pieces. Each term then need only be somewhere in the
    /// file.
    spans_lines: bool,
}

/// A condition on a piece of text: it has all of `terms`, and meets each of `choices`.
#[derive(Debug, Default)]
struct TermCondition {
    terms: Vec<Term>,
    /// Lists of alternatives. From each list, at least one condition must hold.
    choices: Vec<Vec<TermCondition>>,
}

impl Query {
    /// The query for `regex`. `None` if the index could rule no file out, or would take too long
    /// to.
    pub(crate) fn new(regex: &Regex) -> Option<Self> {
        let condition = TermCondition::new(&regex.literals, regex.open_letters)?;
        if condition.term_count() > MAX_TERMS {
            return None;
        }
        Some(Self { condition, spans_lines: regex.spans_lines })
    }

    /// The query for the literal `text`, which lies on one line.
    pub(super) fn of_text(text: &str) -> Self {
        let condition =
            TermCondition::new(&RequiredLiterals::Text(text.into()), OpenLetters::default());
        Self { condition: condition.unwrap_or_default(), spans_lines: false }
    }

    /// The pieces of `segment` that could hold a match.
    pub(super) fn candidates(&self, segment: &Segment) -> io::Result<FixedBitSet> {
        let mut pieces = FixedBitSet::with_capacity(segment.files.len());
        pieces.insert_range(..);
        self.narrow(&self.condition, segment, &mut pieces)?;
        Ok(pieces)
    }

    fn narrow(
        &self,
        condition: &TermCondition,
        segment: &Segment,
        pieces: &mut FixedBitSet,
    ) -> io::Result<()> {
        let mut terms: Vec<_> = condition.terms.iter().map(|it| (segment.cost(it), it)).collect();
        terms.sort_by_key(|&(cost, _)| cost);
        for (cost, term) in terms {
            if cost > pieces.count_ones(..) * BYTES_PER_CANDIDATE {
                break;
            }
            let mut with_term = segment.pieces_with(term)?;
            if self.spans_lines {
                segment.widen_to_files(&mut with_term);
            }
            pieces.intersect_with(&with_term);
        }
        for options in &condition.choices {
            if pieces.is_clear() {
                break;
            }
            let mut with_any = FixedBitSet::with_capacity(pieces.len());
            for option in options {
                let mut with_option = pieces.clone();
                self.narrow(option, segment, &mut with_option)?;
                with_any.union_with(&with_option);
            }
            *pieces = with_any;
        }
        Ok(())
    }
}

impl TermCondition {
    /// The condition that a text with the `required` literals meets. `None` if every text meets it.
    fn new(required: &RequiredLiterals, open: OpenLetters) -> Option<Self> {
        let mut condition = Self::default();
        condition.require(required, open);
        let terms = &mut condition.terms;
        terms.sort();
        terms.dedup();
        let step = terms.len().div_ceil(TERMS_PER_ALTERNATIVE).max(1);
        *terms = terms.drain(..).step_by(step).collect();
        if condition.terms.is_empty() && condition.choices.is_empty() {
            return None;
        }
        Some(condition)
    }

    fn require(&mut self, required: &RequiredLiterals, open: OpenLetters) {
        match required {
            RequiredLiterals::Text(text) => {
                self.terms.extend(Term::all_of(text.as_bytes(), open));
            }
            RequiredLiterals::OneOf(options) if options.len() != 1 => {
                // If one option proves nothing, neither does the choice.
                let options = options.iter().map(|option| Self::new(option, open));
                if let Some(options) = options.collect() {
                    self.add_choice(options);
                }
            }
            RequiredLiterals::All(all) | RequiredLiterals::OneOf(all) => {
                for member in all {
                    self.require(member, open);
                }
            }
        }
    }

    /// Requires one of `options`. Terms that they all share, as the spellings of one word do, are
    /// looked up only once.
    fn add_choice(&mut self, mut options: Vec<Self>) {
        let mut shared = options.first().map(|first| first.terms.clone()).unwrap_or_default();
        shared.retain(|term| options.iter().all(|option| option.terms.contains(term)));
        for option in &mut options {
            option.terms.retain(|term| !shared.contains(term));
        }
        self.terms.append(&mut shared);
        self.choices.push(options);
    }

    fn term_count(&self) -> usize {
        self.terms.len() + self.choices.iter().flatten().map(Self::term_count).sum::<usize>()
    }
}
