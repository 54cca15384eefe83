//! What to say of a name that no file of a directory defines.

use fossick_search::{End, Glob, Ignored, SkipReason, Sort};

use super::Lookup;
use super::choice::rank;
use super::search::{ENOUGH_IGNORED, Files, Name, Results};
use super::show::place;
use crate::path_role::PathRole;
use crate::read::ReadFile;
use crate::read::definitions::mentions::{MAX_MENTIONS, mentions};
use crate::read::definitions::{gaps, names};
use crate::read::pipeline::with_outlined_text;
use crate::text::{MAX_NAME_BYTES, counted, list, short_path, shorten};

/// How many near names, or files that are named for a name, are offered.
const MAX_OFFERED: usize = 5;

impl Lookup<'_> {
    /// A note for each name that no code in `results` defines.
    pub(super) fn explain_misses(&self, results: &Results<'_>) -> Vec<String> {
        // A dependency's name is often a key in the project's own manifest.
        let is_missing =
            |name: &&Name<'_>| name.found.iter().all(|it| it.role == PathRole::Document);
        let missing = Vec::from_iter(results.names.iter().filter(is_missing));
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
            if !ignored.is_empty() {
                let places =
                    Vec::from_iter(ignored.iter().take(ENOUGH_IGNORED).map(place)).join(", ");
                notes.push(format!(
                    "Code defines {quoted} only in ignored files, as a dependency does: {places}. \
                     To read one, give its file."
                ));
            } else if name.found.is_empty() {
                let searched = counted(results.report.searched, "file");
                let hints =
                    [self.files_named_for(name), self.near_names_or_mentions(name)].concat();
                notes.push(format!(
                    "There is no definition {quoted} in {searched} searched.{hints}"
                ));
                is_unsure = has_ignored
                    && with_ignored.as_ref().is_none_or(|it| it.report.end != End::Complete);
            }
        }
        if is_unsure {
            notes.push("Not all the ignored files could be searched. Give their directory.".into());
        }
        notes
    }

    /// A component or a module may be a whole file.
    fn files_named_for(&self, name: &Name<'_>) -> String {
        let word = names::word(name.name);
        if !word.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return String::new();
        }
        let listed = self.engine.glob(&Glob {
            path: self.dir.to_owned(),
            sort: Sort::Path,
            ignored: Ignored::Skip,
            skip_agent_ignored: self.request.skip_agent_ignored,
            skip_worktrees: true,
            limit: Some(MAX_OFFERED),
            cancel: Some(self.token.for_extra()),
            ..Glob::new(format!("{word}.*"))
        });
        let files = listed.map(|it| it.files).unwrap_or_default();
        if files.is_empty() {
            return String::new();
        }
        format!(
            " A file has that name: {}.",
            Vec::from_iter(files.iter().map(|it| short_path(&it.path))).join(", ")
        )
    }

    fn near_names_or_mentions(&self, name: &Name<'_>) -> String {
        if !name.near.is_empty() {
            let mut near = Vec::from_iter(&name.near);
            near.sort_by_key(|it| rank(it));
            let places = near.into_iter().take(MAX_OFFERED).map(place);
            return format!(" Near names: {}.", list(places, name.near.len()));
        }
        let (token, mut quotes, mut caveat) = (self.token.for_extra(), Vec::new(), None);
        for (_, path) in &name.mentioning {
            let request =
                ReadFile { encoding: self.request.encoding.clone(), ..ReadFile::new(path) };
            let word = names::word(name.name);
            let read = with_outlined_text(self.engine, &request, &token, move |source| {
                let why_not_found = match source.language {
                    Some(_) => gaps::explain(source, 1..=source.total_lines),
                    None => Some("This kind of file has no outline.".to_owned()),
                };
                (mentions(source, &word), why_not_found)
            });
            let Ok((mentions, why_not_found)) = read else { continue };
            let path = short_path(path);
            // The first line of each file shows more of how the word is used than several of one file.
            for (index, it) in mentions.into_iter().enumerate() {
                quotes.push(((!it.is_code, index), format!("{path}:{} {}", it.line, it.quote)));
            }
            if let (None, Some(why)) = (&caveat, why_not_found) {
                caveat = Some(format!(" About {path}: {why}"));
            }
        }
        quotes.sort_by_key(|(order, _)| *order);
        let quotes = Vec::from_iter(quotes.into_iter().take(MAX_MENTIONS).map(|(_, quote)| quote));
        let caveat = caveat.unwrap_or_default();
        if quotes.is_empty() {
            return caveat;
        }
        format!(" The word is on {}; grep gives all its lines.{caveat}", quotes.join(", "))
    }
}
