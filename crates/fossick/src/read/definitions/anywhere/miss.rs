//! What to say of a name that no file of a directory defines.

use fossick_search::{End, SkipReason};

use super::search::{ENOUGH_IGNORED, Files, Name, Results};
use super::show::place;
use super::{Found, Lookup};
use crate::read::ReadFile;
use crate::read::definitions::mentions::{MAX_MENTIONS, mentions};
use crate::read::definitions::{gaps, names};
use crate::read::pipeline::with_outlined_text;
use crate::text::{MAX_NAME_BYTES, counted, short_path, shorten};

impl Lookup<'_> {
    /// A note for each name that has no definition in `results`.
    pub(super) fn explain_misses(&self, results: &Results<'_>) -> Vec<String> {
        let missing = Vec::from_iter(results.names.iter().filter(|name| name.found.is_empty()));
        let has_ignored = results.report.skipped.count(SkipReason::Ignored) > 0;
        let mut with_ignored = None;
        if has_ignored && !missing.is_empty() {
            let names = Vec::from_iter(missing.iter().map(|name| name.name));
            with_ignored = self.search(&names, Files::All).ok();
        }
        let (mut notes, mut is_unsure) = (Vec::new(), false);
        for (index, name) in missing.into_iter().enumerate() {
            let quoted = format!("{:?}", shorten(name.name, MAX_NAME_BYTES));
            let ignored = with_ignored.as_ref().map_or(&[][..], |it| &it.names[index].found);
            if ignored.is_empty() {
                let searched = counted(results.report.searched, "file");
                notes.push(format!(
                    "There is no definition {quoted} in {searched} searched.{}",
                    self.hint(name)
                ));
                is_unsure = has_ignored
                    && with_ignored.as_ref().is_none_or(|it| it.report.end != End::Complete);
            } else {
                notes.push(format!(
                    "{quoted} is defined only in ignored files, as a dependency is: {}. \
                     To read one, give its file.",
                    places(&ignored[..ignored.len().min(ENOUGH_IGNORED)]),
                ));
            }
        }
        if is_unsure {
            notes.push(
                "There was no time to search the ignored files. Give their directory.".into(),
            );
        }
        notes
    }

    /// The definitions that come near to `name`, or else the lines that have the word.
    fn hint(&self, name: &Name<'_>) -> String {
        if !name.near.is_empty() {
            return format!(" Near names: {}.", places(&name.near));
        }
        let word = names::bare(&names::dotted(name.name)).to_owned();
        let (token, mut quotes, mut gap) = (self.token.for_extra(), Vec::new(), String::new());
        for (_, path) in &name.mentioning {
            let request =
                ReadFile { encoding: self.request.encoding.clone(), ..ReadFile::new(path) };
            let word = word.clone();
            let read = with_outlined_text(self.engine, &request, &token, move |source| {
                (mentions(source, &word), gaps::explain(source, 1..=source.total_lines))
            });
            let Ok((mentions, gaps)) = read else { continue };
            let path = short_path(path);
            // One line of each file shows more of how the word is used than several of the first.
            if let Some(first) = mentions.into_iter().next() {
                quotes.push((!first.is_code, format!("{path}:{} {}", first.line, first.quote)));
            }
            if let Some(gaps) = gaps.filter(|_| gap.is_empty()) {
                gap = format!(" In {path}: {gaps}");
            }
        }
        quotes.sort_by_key(|(is_comment, _)| *is_comment);
        let quotes = Vec::from_iter(quotes.into_iter().take(MAX_MENTIONS).map(|(_, quote)| quote));
        if quotes.is_empty() {
            return gap;
        }
        format!(" The word is on {}; grep gives all its lines.{gap}", quotes.join(", "))
    }
}

fn places(found: &[Found]) -> String {
    Vec::from_iter(found.iter().map(place)).join(", ")
}
