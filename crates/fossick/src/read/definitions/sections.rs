//! The outline of a document that has pages, slides, sheets or cells.

use fossick_read::Section;

use super::OutlineEntry;

/// How much of a section's first line serves as its title.
const MAX_TITLE_BYTES: usize = 80;

pub(super) fn entries(
    text: &str,
    sections: &[(u64, Section)],
    total_lines: u64,
) -> Vec<OutlineEntry> {
    let mut lines = (1..).zip(text.lines()).peekable();
    let mut entries = Vec::new();
    for (index, (start, section)) in sections.iter().enumerate() {
        let end = sections.get(index + 1).map_or(total_lines, |(next, _)| next - 1);
        let mut first_line = "";
        while let Some((number, line)) = lines.next_if(|(number, _)| *number <= end) {
            if number > *start && first_line.is_empty() {
                first_line = line.trim_start_matches('#').trim();
            }
        }
        entries.push(entry(section, first_line, *start, end));
    }
    entries
}

/// The entries with this title. It may be written as the outline shows it, or in another case after
/// those of its parents.
pub(super) fn find<'e>(entries: &'e [OutlineEntry], name: &str) -> Vec<&'e OutlineEntry> {
    let ending = format!(" > {name}").to_lowercase();
    let fits = |entry: &&OutlineEntry| {
        entry.name == name
            || entry.signature == name
            || format!(" > {}", entry.qualified).to_lowercase().ends_with(&ending)
    };
    entries.iter().filter(fits).collect()
}

/// A section's entry. One that has no name is known by its first line, which for a slide is its title.
fn entry(section: &Section, first_line: &str, start: u64, end: u64) -> OutlineEntry {
    let kind = section.kind.as_str();
    let qualified = format!("{}{} {}", kind[..1].to_uppercase(), &kind[1..], section.number);
    let title = match &section.name {
        Some(name) => name,
        None => &first_line[..first_line.floor_char_boundary(MAX_TITLE_BYTES)],
    };
    let mut signature = qualified.clone();
    if let Some(detail) = &section.detail {
        signature += &format!(" ({detail})");
    }
    if !title.is_empty() {
        let is_cut = section.name.is_none() && title.len() < first_line.len();
        signature += &format!(": {title}{}", if is_cut { "…" } else { "" });
    }
    let name = if title.is_empty() { qualified.clone() } else { title.to_owned() };
    OutlineEntry { path: None, name, kind, line: start, start, end, depth: 0, qualified, signature }
}
