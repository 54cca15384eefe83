//! What to say of a name that is not defined.

use super::mentions::mentions;
use super::names::{bare, dotted, word};
use super::{OutlineEntry, OutlinedText};
use crate::text::{MAX_NAME_BYTES, counted, shorten};

/// How many near names are offered: enough to hold the one that was meant, and few enough to read at a glance.
const MAX_NEAR_NAMES: usize = 5;
/// A file with at most this many definitions has them all named, which costs less than another call.
const MAX_ALL_NAMED: usize = 20;
/// How alike a name must be to be offered: half of its letters must be right.
const MIN_SIMILARITY: f64 = 0.5;
/// The most definitions that are compared with a missing name. A hint is not worth more.
const NAMES_COMPARED: usize = 20_000;

pub(super) fn explain(source: &OutlinedText, name: &str) -> String {
    let mut message = format!("There is no definition {:?}", shorten(name, MAX_NAME_BYTES));
    let dotted = dotted(name);
    let near = near_names(source, bare(&dotted));
    if source.entries.is_empty() {
        message += &format!(": {}.", source.why_no_entries());
    } else if !near.is_empty() {
        message += &format!(". Near names: {}.", near.join(", "));
    } else if source.entries.len() <= MAX_ALL_NAMED {
        let all: Vec<_> = source.entries.iter().map(OutlineEntry::short_label).collect();
        message += &format!(". It has {}.", all.join(", "));
    } else {
        message += &format!(". outline=true lists {}.", counted(source.listed().count(), "other"));
    }
    if source.entries.iter().any(|entry| entry.name == bare(&dotted)) {
        return message;
    }
    let mentions = mentions(source, &word(name));
    let mentions =
        Vec::from_iter(mentions.iter().map(|it| format!("line {} {}", it.line, it.quote)));
    if !mentions.is_empty() {
        message += &format!(" The word is on {}.", mentions.join(", "));
    }
    message
}

fn near_names(source: &OutlinedText, wanted: &str) -> Vec<String> {
    let fold = |name: &str| name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_lowercase();
    let wanted = fold(wanted);
    let mut near = Vec::new();
    for entry in source.entries.iter().take(NAMES_COMPARED) {
        if source.work.should_stop() {
            break;
        }
        let name = fold(&entry.name);
        let mut similarity = strsim::normalized_damerau_levenshtein(&wanted, &name);
        // A model often remembers only a part of a name.
        if name.contains(&wanted) {
            similarity = similarity.midpoint(1.0);
        }
        if similarity >= MIN_SIMILARITY {
            near.push((similarity, entry));
        }
    }
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    near.iter().take(MAX_NEAR_NAMES).map(|(_, entry)| entry.label()).collect()
}
