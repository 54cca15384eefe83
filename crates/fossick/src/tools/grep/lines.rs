//! Writing grep's lines, under their paths and the definitions that they are in.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use fossick_search::{Definition, FileMatches, Line};

use crate::FileKind;
use crate::text::{self, EscapedLines, definition_label, escape};
use crate::tools::page::Page;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) has_numbers: bool,
    /// Whether lines of context were asked for. Every gap between lines is then marked with `--`, and
    /// otherwise only one beside context.
    pub(super) has_context: bool,
    pub(super) has_labels: bool,
}

pub(super) struct LineWriter {
    layout: Layout,
    /// The file that is being written. A large one comes from the engine in several parts.
    file: Option<CurrentFile>,
    pub(super) escaped: EscapedLines,
}

struct CurrentFile {
    path: PathBuf,
    last_number: u64,
    is_after_context: bool,
    last_page: Option<u32>,
    /// The definition of the last label, unless a later one said "top level".
    label: Option<Span>,
}

/// A definition's first line, last line and depth, which together tell it from the file's others.
type Span = (u64, u64, usize);

impl LineWriter {
    pub(super) fn new(layout: Layout) -> Self {
        Self { layout, file: None, escaped: EscapedLines::default() }
    }

    /// Adds the lines of `found` to `page`, from the one at `first`, for as long as they fit. Returns
    /// the index after the last that did.
    pub(super) fn write(&mut self, found: &FileMatches, first: usize, page: &mut Page) -> usize {
        let has_labels = self.layout.has_labels;
        let mut hits = found.lines().filter(|line| line.is_match).peekable();
        let mut entry = String::new();
        for (index, line) in found.lines().enumerate().skip(first) {
            entry.clear();
            let file = self.write_heading(&mut entry, &found.path, line);
            while hits.next_if(|hit| hit.number < line.number).is_some() {}
            // A label goes above the context that leads to its hit, so that it does not break up the code.
            let leads_to_hit =
                hits.peek().is_some_and(|hit| hit.within.map(span) == line.within.map(span));
            if has_labels && leads_to_hit {
                file.write_label(&mut entry, line);
            }
            let text = line.text();
            let shown = escape(&text);
            self.write_line(&mut entry, line, &shown);
            if !page.push(&entry) {
                return index;
            }
            if matches!(shown, Cow::Owned(_)) {
                self.escaped
                    .add(format!("{}:{}", text::short_path(&found.path), line.number), &text);
            }
        }
        found.lines().len()
    }

    /// Writes what comes before `line`: a new file's path or a `--` for a gap, and a new page's
    /// number.
    fn write_heading(
        &mut self,
        entry: &mut String,
        path: &Path,
        line: Line<'_>,
    ) -> &mut CurrentFile {
        if self.file.take_if(|file| file.path.as_os_str() != path.as_os_str()).is_some() {
            entry.push('\n');
        }
        let file = self.file.get_or_insert_with(|| {
            let _ = writeln!(entry, "{}", text::path(path));
            CurrentFile {
                path: path.to_owned(),
                last_number: line.number,
                is_after_context: false,
                last_page: None,
                label: None,
            }
        });
        let is_beside_context = file.is_after_context || !line.is_match;
        if (self.layout.has_context || is_beside_context) && file.last_number + 1 < line.number {
            entry.push_str("--\n");
        }
        if let Some(page) = line.page
            && line.page != file.last_page
        {
            let _ = writeln!(entry, "[{} {page}]", page_noun(path));
        }
        (file.last_number, file.last_page) = (line.number, line.page);
        file.is_after_context = !line.is_match;
        file
    }

    fn write_line(&self, entry: &mut String, line: Line<'_>, text: &str) {
        if self.layout.has_numbers {
            let _ = write!(entry, "{}", line.number);
        }
        // This is written even without a number, so that a line never looks like a path.
        entry.push(if line.is_match { ':' } else { '-' });
        write_cut_mark(entry, line.cut_before);
        entry.push_str(text);
        write_cut_mark(entry, line.cut_after);
        entry.push('\n');
    }
}

impl CurrentFile {
    /// Writes the label of `line`, unless the last one holds for it too.
    fn write_label(&mut self, entry: &mut String, line: Line<'_>) {
        let within = line.within.filter(|it| is_worth_a_label(it));
        let new = within.map(span);
        if new == self.label {
            return;
        }
        self.label = new;
        let _ = match within {
            Some(it) => writeln!(entry, "[{}]", definition_label(it.start, it.end, &it.qualified)),
            None => writeln!(entry, "[top level]"),
        };
    }
}

/// A label would only repeat a line that is a whole constant, say.
fn is_worth_a_label(definition: &Definition) -> bool {
    definition.start < definition.end || definition.qualified != definition.name
}

fn span(definition: &Definition) -> Span {
    (definition.start, definition.end, definition.depth)
}

fn write_cut_mark(entry: &mut String, chars: usize) {
    if chars > 0 {
        let _ = write!(entry, "[… {chars} chars]");
    }
}

fn page_noun(document: &Path) -> &'static str {
    match FileKind::of_document_name(document) {
        Some(FileKind::Pptx) => "slide",
        Some(FileKind::Xlsx) => "sheet",
        _ => "page",
    }
}
