//! The outline of one function: its least indented lines, which show its steps and branches.

use super::OutlineEntry;
use crate::text::escape;

/// How many lines a function's steps may fill, by whole levels of indentation: about a fifth of a long
/// function's tokens.
const MAX_LINES: usize = 120;
/// How much of each step's line is shown: enough for a condition, or for the name in a call.
const MAX_LINE_BYTES: usize = 100;
const TAB_WIDTH: usize = 4;

/// Whether `entry` holds statements, rather than further definitions.
pub(super) fn has_steps(entry: &OutlineEntry) -> bool {
    matches!(entry.kind, "function" | "method" | "test")
}

/// The steps of the function `entry`: its least indented `lines`, as `N→line`, with a space for each
/// level.
pub(super) fn of<'a>(
    entry: &OutlineEntry,
    lines: impl Iterator<Item = (u64, &'a str)>,
    limit: usize,
) -> Vec<String> {
    let mut lines = lines.peekable();
    // What is less indented than the function is text in a string or a comment.
    let margin = lines.peek().map_or(0, |(_, line)| indent_of(line));
    let numbered = lines.filter(|(number, _)| *number >= entry.line);
    // A line with no word in it only closes brackets.
    let lines: Vec<_> = numbered
        .filter(|(_, line)| line.contains(char::is_alphanumeric) && indent_of(line) >= margin)
        .map(|(number, line)| (number, indent_of(line), line.trim()))
        .collect();
    let mut indents: Vec<_> = lines.iter().map(|&(_, indent, _)| indent).collect();
    indents.sort_unstable();
    let first_left_out = indents.get(MAX_LINES).copied().unwrap_or(usize::MAX);
    indents.dedup();
    // The signature and the first level of the body are always shown.
    let levels = indents.partition_point(|&indent| indent < first_left_out).max(2);

    let mut steps = Vec::new();
    for (number, indent, text) in lines {
        let level = indents.partition_point(|&other| other < indent);
        // One more than the limit shows that some were cut.
        if level < levels && steps.len() <= limit {
            let start = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
            let mark = if start.len() < text.len() { "…" } else { "" };
            steps.push(format!("{number}→{}{}{mark}", " ".repeat(level), escape(start)));
        }
    }
    steps
}

fn indent_of(line: &str) -> usize {
    let spaces = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    spaces.map(|byte| if byte == b'\t' { TAB_WIDTH } else { 1 }).sum()
}
