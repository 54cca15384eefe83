//! Working out the text that would replace each match.

use std::io;

use grep_matcher::{Captures, Matcher};
use grep_regex::{RegexCaptures, RegexMatcher};
use regex_automata::util::interpolate;

use super::Searcher;
use super::collect::LineMatches;
use crate::limits::TEXT_BYTES;
use crate::result::FileMatches;

/// Works out the text that replaces each match. It holds one thread's matcher for capture groups,
/// and room for the groups.
#[derive(Default)]
pub(super) struct Replacer(Option<(RegexMatcher, RegexCaptures)>);

impl Replacer {
    /// Gives each of `matches` its replacement, if the request has one. Their line is at `start` in
    /// `text`, which is all that the pattern can see. `found` holds the block's earlier lines.
    #[inline]
    pub(super) fn replace(
        &mut self,
        searcher: &Searcher,
        text: &[u8],
        start: usize,
        matches: &mut LineMatches,
        found: &FileMatches,
    ) -> io::Result<()> {
        let Some(template) = &searcher.request.replacement else { return Ok(()) };
        if self.0.is_none()
            && let Some(matcher) = searcher.regex.group_matcher()
        {
            self.0 = Some((matcher.clone(), matcher.new_captures()?));
        }
        matches.replacements.clear();
        // A block of short lines can have as many matches as one long line.
        let mut bytes = found.replacement_bytes();
        for (index, range) in matches.ranges.iter().enumerate() {
            let mut replacement = Vec::new();
            if index > 0 || !matches.begins_earlier {
                let range = start + range.start..start + range.end;
                self.expand(template.as_bytes(), text, range, &mut replacement)?;
            }
            bytes += replacement.len();
            if bytes > TEXT_BYTES {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            matches.replacements.push(replacement);
            searcher.check_stop()?;
        }
        Ok(())
    }

    /// Writes `template` to `out`, with the groups of the match that starts as `found` does.
    fn expand(
        &mut self,
        template: &[u8],
        text: &[u8],
        found: std::ops::Range<usize>,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        let Some((matcher, groups)) = &mut self.0 else {
            out.extend_from_slice(template);
            return Ok(());
        };
        // A pattern that spells out a CR is searched in another form, which can match where the
        // written one does not. Then only the match itself is known.
        let has_groups = matcher.captures_at(text, found.start, groups)?
            && groups.get(0).is_some_and(|whole| whole.start() == found.start);
        let write_group = |index, out: &mut Vec<u8>| {
            if !has_groups && index == 0 {
                out.extend_from_slice(&text[found.clone()]);
            } else if has_groups && let Some(group) = groups.get(index) {
                out.extend_from_slice(&text[group]);
            }
            // Many uses of one long group must not fill the memory before the caller can refuse.
            out.truncate(TEXT_BYTES + 1);
        };
        interpolate::bytes(template, write_group, |name| matcher.capture_index(name), out);
        Ok(())
    }
}
