//! What rg's flags have set, and the request and the layout that follow from it in both programs.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use fossick_search::{Emulation, FileChoice, Grep, GrepOutput};

use crate::environment::is_stdin;
use crate::messages::Silenced;
use crate::print::{Layout, Mode};
use crate::search::{EngineSettings, Program};

/// A `None` is a setting that depends on others, or on whether the output is a terminal.
pub(super) struct Options {
    pub(super) request: Grep,
    pub(super) layout: Layout,
    pub(super) engine: EngineSettings,
    pub(super) silenced: Silenced,
    /// Each with the number of patterns that were given before it.
    pub(super) pattern_files: Vec<(usize, PathBuf)>,
    pub(super) globs: Vec<String>,
    pub(super) globs_any_case: Vec<String>,
    pub(super) globs_ignore_case: bool,
    pub(super) types: Vec<TypeChange>,
    pub(super) times_unrestricted: usize,
    pub(super) before: Option<usize>,
    pub(super) after: Option<usize>,
    pub(super) context: usize,
    pub(super) numbers: Option<bool>,
    pub(super) paths: Option<bool>,
    pub(super) headings: Option<bool>,
    pub(super) columns: Option<bool>,
    pub(super) colour: Option<bool>,
    pub(super) searches_documents: bool,
    // The rest matter only as `rg`.
    pub(super) rules: Emulation,
    pub(super) reads_global_ignore_file: bool,
    pub(super) skips_named_ignore_files: bool,
    pub(super) skips_config: bool,
    pub(super) is_sorted: bool,
    /// Whether rg would map its files into memory, which changes how it treats a NUL.
    pub(super) maps_files: Option<bool>,
    pub(super) may_use_pcre2: bool,
    pub(super) regex_size_limit: Option<u64>,
}

/// One of the flags that choose or define file types.
pub(super) enum TypeChange {
    Select(String),
    Negate(String),
    Add(String),
    Clear(String),
}

impl Options {
    /// The defaults of `program`.
    pub(super) fn new(program: Program, is_terminal: bool) -> Self {
        let mut options = Self {
            request: Grep {
                patterns: Vec::new(),
                hidden: program == Program::Fossick,
                ..Grep::new("")
            },
            layout: Layout::new(program, is_terminal),
            engine: EngineSettings::default(),
            silenced: Silenced::default(),
            pattern_files: Vec::new(),
            globs: Vec::new(),
            globs_any_case: Vec::new(),
            globs_ignore_case: false,
            types: Vec::new(),
            times_unrestricted: 0,
            before: None,
            after: None,
            context: 0,
            numbers: None,
            paths: None,
            headings: None,
            columns: None,
            colour: None,
            searches_documents: false,
            rules: Emulation::default(),
            reads_global_ignore_file: false,
            skips_named_ignore_files: false,
            skips_config: false,
            is_sorted: false,
            maps_files: None,
            may_use_pcre2: false,
            regex_size_limit: None,
        };
        options.read_ignore_files(true);
        options
    }

    /// Turns on or off every kind of ignore file but those that `--ignore-file` names.
    pub(super) fn read_ignore_files(&mut self, on: bool) {
        let ignores = &mut self.rules.files.ignores;
        (ignores.dot, ignores.git, ignores.git_exclude, ignores.parents) = (on, on, on, on);
        (self.reads_global_ignore_file, self.request.no_ignore) = (on, !on);
    }

    pub(super) fn searches_text(&self) -> bool {
        !matches!(self.layout.mode, Mode::Files | Mode::TypeList)
    }

    /// With `--json`, even a quiet search ends with a summary of all its matches.
    pub(super) fn stops_at_first(&self) -> bool {
        self.layout.is_quiet && self.layout.mode != Mode::Json
    }

    /// Takes the pattern from the first of `words`, unless flags give it or none is needed. Returns
    /// the paths. The error is rg's.
    pub(super) fn take_pattern(
        &mut self,
        words: Vec<OsString>,
    ) -> Result<Vec<PathBuf>, &'static str> {
        let mut words = words.into_iter();
        if self.searches_text() && self.request.patterns.is_empty() && self.pattern_files.is_empty()
        {
            let pattern =
                words.next().ok_or("ripgrep requires at least one pattern to execute a search")?;
            self.request
                .patterns
                .push(pattern.into_string().map_err(|_| "pattern given is not valid UTF-8")?);
        }
        Ok(words.map(PathBuf::from).collect())
    }

    /// Whether a command with no path searches standard input: if that is a pipe, a socket or a file.
    pub(super) fn falls_back_on_stdin(&self) -> bool {
        self.searches_text()
            && !self.pattern_files.iter().any(|(_, path)| is_stdin(path))
            && grep_cli::is_readable_stdin()
    }

    /// Settles the layout and the request for a search of `paths`, which may be just one file or stream.
    pub(super) fn settle(&mut self, paths: &[PathBuf], is_one_file: bool) {
        self.settle_layout(is_one_file, matches!(paths, [one] if is_stdin(one)));
        self.settle_output();
        if self.globs_ignore_case {
            self.globs_any_case.splice(..0, self.globs.drain(..));
        }
    }

    fn settle_layout(&mut self, is_one_file: bool, is_only_stdin: bool) {
        let layout = &mut self.layout;
        let (is_terminal, is_per_match) = (layout.is_terminal, layout.is_per_match);
        layout.has_paths = self.paths.unwrap_or(is_per_match || !is_one_file);
        layout.has_headings = self.headings.unwrap_or(is_terminal) && !is_per_match;
        layout.has_columns = self.columns.unwrap_or(is_per_match);
        let needs_numbers = layout.has_columns || is_per_match || layout.mode == Mode::Json;
        layout.has_numbers =
            self.numbers.unwrap_or(needs_numbers || (is_terminal && !is_only_stdin));
        let wants_colour = self.colour.unwrap_or(is_terminal && allows_colour(layout.program));
        layout.has_colour = wants_colour && layout.mode != Mode::Json;
    }

    fn settle_output(&mut self) {
        let stops_at_first = self.stops_at_first();
        let (request, layout) = (&mut self.request, &mut self.layout);
        // rg takes --multiline-dotall alone, so that an alias can hold it.
        request.dot_all &= request.multiline;
        request.before = self.before.unwrap_or(self.context);
        request.after = self.after.unwrap_or(self.context);
        if request.before == 0 && request.after == 0 {
            layout.context_separator = None;
        }
        request.match_ranges = layout.has_colour
            || layout.has_columns
            || layout.is_per_match
            || (layout.has_previews && request.only_matching);
        match layout.mode {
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

/// Whether the environment's variables let `program` use colour on a terminal.
fn allows_colour(program: Program) -> bool {
    let (term, no_color) = (env::var_os("TERM"), env::var_os("NO_COLOR"));
    if program == Program::Rg && (no_color.is_some() || (cfg!(unix) && term.is_none())) {
        return false;
    }
    term.is_none_or(|term| term != "dumb") && no_color.is_none_or(|value| value.is_empty())
}
