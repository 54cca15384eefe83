//! What the flags of `fossick grep` have set, and the request and the layout that follow from it.

use std::path::{Path, PathBuf};

use fossick::{FileChoice, Grep, GrepOutput};

use super::globs::engine_globs;
use super::inputs::is_stdin;
use crate::output::Layout;
use crate::unconfined::Silenced;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Lines,
    Json,
    Count,
    CountMatches,
    FilesWithMatches,
    FilesWithoutMatch,
    Files,
    TypeList,
}

/// A `None` is a setting that depends on others, or on whether the output is a terminal.
pub(super) struct Options {
    pub(super) request: Grep,
    pub(super) layout: Layout,
    pub(super) mode: Mode,
    pub(super) is_quiet: bool,
    pub(super) silenced: Silenced,
    /// Each with the number of patterns that were given before it.
    pub(super) pattern_files: Vec<(usize, PathBuf)>,
    pub(super) globs_ignore_case: bool,
    pub(super) times_unrestricted: usize,
    pub(super) before: Option<usize>,
    pub(super) after: Option<usize>,
    pub(super) context: usize,
    pub(super) numbers: Option<bool>,
    pub(super) paths: Option<bool>,
    pub(super) headings: Option<bool>,
    pub(super) columns: Option<bool>,
    pub(super) colour: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            request: Grep { patterns: Vec::new(), ..Grep::new("") },
            layout: Layout::new(),
            mode: Mode::Lines,
            is_quiet: false,
            silenced: Silenced::default(),
            pattern_files: Vec::new(),
            globs_ignore_case: false,
            times_unrestricted: 0,
            before: None,
            after: None,
            context: 0,
            numbers: None,
            paths: None,
            headings: None,
            columns: None,
            colour: None,
        }
    }
}

impl Options {
    /// With `--json`, even a quiet search ends with a summary of all its matches.
    pub(super) fn stops_at_first(&self) -> bool {
        self.is_quiet && self.mode != Mode::Json
    }

    /// Settles the layout and the request for a search of `paths`, from the directory `root`.
    pub(super) fn settle(&mut self, paths: &[PathBuf], root: &Path) {
        self.settle_layout(paths);
        self.settle_output();
        let request = &mut self.request;
        if self.globs_ignore_case {
            request.globs_any_case.append(&mut request.globs);
        }
        request.globs = engine_globs(&request.globs, root, paths);
        request.globs_any_case = engine_globs(&request.globs_any_case, root, paths);
    }

    fn settle_layout(&mut self, paths: &[PathBuf]) {
        let layout = &mut self.layout;
        let (is_terminal, is_per_match) = (layout.is_terminal, layout.is_per_match);
        let is_one_file = matches!(paths, [one] if is_stdin(one) || !one.is_dir());
        let is_only_stdin = matches!(paths, [one] if is_stdin(one));
        let is_dumb = || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let has_no_color = || std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());

        layout.has_paths = self.paths.unwrap_or(is_per_match || !is_one_file);
        layout.has_headings = self.headings.unwrap_or(is_terminal) && !is_per_match;
        layout.has_columns = self.columns.unwrap_or(is_per_match);
        let needs_numbers = layout.has_columns || is_per_match || self.mode == Mode::Json;
        layout.has_numbers =
            self.numbers.unwrap_or(needs_numbers || (is_terminal && !is_only_stdin));
        layout.has_colour = self.colour.unwrap_or(is_terminal && !is_dumb() && !has_no_color());
    }

    fn settle_output(&mut self) {
        let stops_at_first = self.stops_at_first();
        let (request, layout) = (&mut self.request, &self.layout);
        // rg takes --multiline-dotall alone, so that an alias can hold it.
        request.dot_all &= request.multiline;
        request.before = self.before.unwrap_or(self.context);
        request.after = self.after.unwrap_or(self.context);
        request.match_ranges = layout.has_colour
            || layout.has_columns
            || layout.is_per_match
            || (layout.has_previews && request.only_matching);
        match self.mode {
            Mode::Lines | Mode::TypeList => {}
            Mode::Json => (request.match_ranges, request.only_matching) = (true, false),
            Mode::Count => request.output = GrepOutput::Count,
            Mode::CountMatches => {
                (request.output, request.only_matching) = (GrepOutput::Count, true)
            }
            Mode::FilesWithMatches => request.output = GrepOutput::Files,
            Mode::FilesWithoutMatch => {
                (request.output, request.files) = (GrepOutput::Files, FileChoice::NotMatching);
            }
            Mode::Files => (request.output, request.files) = (GrepOutput::Files, FileChoice::All),
        }
        if stops_at_first {
            request.output = GrepOutput::Files;
        }
    }
}
