//! The outline of a PDF that has bookmarks.

use fossick_read::{Bookmark, Section};

use super::OutlineEntry;

/// A qualified name keeps only its end beyond this, as that of a definition does.
const MAX_QUALIFIED_BYTES: usize = 400;
/// An entry with its three texts, and the bookmark that it is made from.
pub(super) const MAX_ENTRY_BYTES: usize = 1500;

/// Where a bookmark's section starts.
struct Start {
    line: u64,
    /// The last line of the section before. If only the page is known, both sections have all of it.
    end_before: u64,
}

/// An entry for each bookmark, in the order in which they start. `pages` has every page.
pub(super) fn entries(
    bookmarks: &[Bookmark],
    pages: &[(u64, Section)],
    total_lines: u64,
) -> Vec<OutlineEntry> {
    let page_of = |line: u64| pages.partition_point(|(heading, _)| *heading <= line);
    let end_of_page = |page: usize| pages.get(page).map_or(total_lines, |(next, _)| next - 1);
    let start_of = |bookmark: &Bookmark| {
        let heading = pages[bookmark.page - 1].0;
        let line = match bookmark.line {
            None => return Start { line: heading, end_before: end_of_page(bookmark.page) },
            // A page's heading stays with its first line.
            Some(1) => heading,
            Some(below) => total_lines.min(heading + below),
        };
        Start { line, end_before: line - 1 }
    };
    let starts: Vec<_> = bookmarks.iter().map(start_of).collect();
    let parents = parents(bookmarks);
    let followers = followers(&parents, &starts);

    let mut entries: Vec<OutlineEntry> = Vec::with_capacity(bookmarks.len());
    for (index, bookmark) in bookmarks.iter().enumerate() {
        let (start, parent) = (starts[index].line, parents[index].map(|it| &entries[it]));
        let page = page_of(start);
        let mut end = match followers[index] {
            Some(follower) => starts[follower].end_before,
            None => parent.map_or(total_lines, |parent| parent.end),
        };
        if end < start {
            end = end_of_page(page);
        }
        let name =
            if bookmark.title.is_empty() { format!("Page {page}") } else { bookmark.title.clone() };
        entries.push(OutlineEntry {
            path: None,
            kind: "section",
            line: start,
            start,
            end,
            depth: bookmark.depth,
            qualified: qualified(parent, &name),
            signature: format!("{name} (page {page})"),
            name,
        });
    }
    entries.sort_by_key(|entry| entry.start);
    entries
}

fn parents(bookmarks: &[Bookmark]) -> Vec<Option<usize>> {
    let (mut parents, mut open) = (Vec::new(), Vec::new());
    for (index, bookmark) in bookmarks.iter().enumerate() {
        open.truncate(bookmark.depth);
        parents.push(open.last().copied());
        open.push(index);
    }
    parents
}

/// For each bookmark, the sibling that ends it. That is the next one, unless that leads back, as in
/// a list by the alphabet. Then it is the nearest that starts later.
fn followers(parents: &[Option<usize>], starts: &[Start]) -> Vec<Option<usize>> {
    let mut followers = vec![None; parents.len()];
    let mut indices = Vec::from_iter(0..parents.len());
    indices.sort_by_key(|&index| parents[index]);
    for siblings in indices.chunk_by(|&a, &b| parents[a] == parents[b]) {
        let mut by_line = siblings.to_vec();
        by_line.sort_by_key(|&index| starts[index].line);
        for (position, &index) in siblings.iter().enumerate() {
            let line = starts[index].line;
            followers[index] = match siblings.get(position + 1) {
                Some(&next) if starts[next].line >= line => Some(next),
                _ => by_line.get(by_line.partition_point(|&it| starts[it].line <= line)).copied(),
            };
        }
    }
    followers
}

fn qualified(parent: Option<&OutlineEntry>, name: &str) -> String {
    let Some(parent) = parent else { return name.to_owned() };
    let whole = format!("{} > {name}", parent.qualified);
    match whole.len().checked_sub(MAX_QUALIFIED_BYTES) {
        Some(excess) => format!("…{}", &whole[whole.ceil_char_boundary(excess)..]),
        None => whole,
    }
}
