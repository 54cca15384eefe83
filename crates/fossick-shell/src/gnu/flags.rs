//! The flags of GNU grep that are served, and what each one sets.

use std::ffi::OsString;
use std::path::PathBuf;

use fossick_search::{Grep, OnNul};

use crate::NotMine;
use crate::flag::{self, Flag, FlagError, bytes, number, one_of, optional_value, switch, value};
use crate::messages::Silenced;
use crate::print::{Layout, Mode};
use crate::search::Program;

/// How patterns are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Basic,
    Extended,
    Fixed,
}

/// One `--include` or `--exclude`.
pub(super) struct FileGlob {
    pub(super) glob: String,
    pub(super) is_included: bool,
}

pub(super) struct Options {
    pub(super) request: Grep,
    pub(super) layout: Layout,
    pub(super) silenced: Silenced,
    pub(super) patterns: Vec<Vec<u8>>,
    pub(super) pattern_files: Vec<PathBuf>,
    pub(super) syntax: Option<Syntax>,
    has_two_syntaxes: bool,
    pub(super) ignores_case: bool,
    pub(super) matches_words: bool,
    pub(super) is_recursive: bool,
    pub(super) follows_links: bool,
    pub(super) file_globs: Vec<FileGlob>,
    pub(super) excluded_dirs: Vec<String>,
    pub(super) on_nul: OnNul,
    /// `-l` or `-L`, which win over `-c`.
    pub(super) listing: Option<Mode>,
    pub(super) counts: bool,
    pub(super) stops_at_first: bool,
    /// The output goes to `/dev/null`.
    pub(super) discards_output: bool,
    pub(super) colours_terminal: bool,
    pub(super) paths: Option<bool>,
    pub(super) before: Option<usize>,
    pub(super) after: Option<usize>,
    pub(super) context: Option<usize>,
}

#[rustfmt::skip]
const FLAGS: &[Flag<Options>] = &[
    switch("-r --recursive", "", |o| o.is_recursive = true),
    switch("-R --dereference-recursive", "", |o| (o.is_recursive, o.follows_links) = (true, true)),
    switch("-G --basic-regexp", "", |o| o.set_syntax(Syntax::Basic)),
    switch("-E --extended-regexp", "", |o| o.set_syntax(Syntax::Extended)),
    switch("-F --fixed-strings", "", |o| o.set_syntax(Syntax::Fixed)),
    bytes("-e --regexp", "PATTERN", "", |o, text| o.patterns.push(text.as_encoded_bytes().to_vec())),
    bytes("-f --file", "FILE", "", |o, path| o.pattern_files.push(path.into())),
    switch("-i -y --ignore-case", "", |o| o.ignores_case = true),
    switch("--no-ignore-case", "", |o| o.ignores_case = false),
    switch("-w --word-regexp", "", |o| o.matches_words = true),
    switch("-x --line-regexp", "", |o| o.request.whole_line = true),
    switch("-v --invert-match", "", |o| o.request.invert = true),
    number("-m --max-count", "", |o, count| o.request.max_count = Some(count)),

    value("--include", "GLOB", "", |o, glob| o.add_file_glob(glob, true)),
    value("--exclude", "GLOB", "", |o, glob| o.add_file_glob(glob, false)),
    value("--exclude-dir", "GLOB", "", |o, glob| { o.excluded_dirs.push(glob.to_owned()); Ok(()) }),
    switch("-a --text", "", |o| o.on_nul = OnNul::Search),
    switch("-I", "", |o| o.on_nul = OnNul::Stop),
    value("--binary-files", "TYPE", "", binary_files),

    switch("-l --files-with-matches", "", |o| o.listing = Some(Mode::FilesWithMatches)),
    switch("-L --files-without-match", "", |o| o.listing = Some(Mode::FilesWithoutMatch)),
    switch("-c --count", "", |o| o.counts = true),
    switch("-q --quiet --silent", "", |o| o.stops_at_first = true),
    switch("-s --no-messages", "", |o| o.silenced.files = true),
    switch("-o --only-matching", "", |o| o.layout.cuts_out_matches = true),
    switch("-n --line-number", "", |o| o.layout.has_numbers = true),
    switch("-b --byte-offset", "", |o| o.layout.has_offsets = true),
    switch("-H --with-filename", "", |o| o.paths = Some(true)),
    switch("-h --no-filename", "", |o| o.paths = Some(false)),
    switch("-Z --null", "", |o| o.layout.ends_paths_with_nul = true),
    number("-A --after-context", "", |o, lines| o.after = Some(lines)),
    number("-B --before-context", "", |o, lines| o.before = Some(lines)),
    number("-C --context", "", |o, lines| o.context = Some(lines)),
    bytes("--group-separator", "TEXT", "",
        |o, text| o.layout.context_separator = Some(text.as_encoded_bytes().to_vec())),
    switch("--no-group-separator", "", |o| o.layout.context_separator = None),
    optional_value("--color --colour", "auto",
        |o, when| { o.colours_terminal = when != "never"; one_of(when, &["never", "auto"]) }),
    switch("--line-buffered -U --binary", "", |_| {}),
];

/// Applies the flags in `args`, and also returns the other words.
pub(super) fn parse(args: &[OsString]) -> Result<(Options, Vec<OsString>), NotMine> {
    let mut options = Options {
        request: Grep::new(""),
        layout: Layout::new(Program::Grep, false),
        silenced: Silenced::default(),
        patterns: Vec::new(),
        pattern_files: Vec::new(),
        syntax: None,
        has_two_syntaxes: false,
        ignores_case: false,
        matches_words: false,
        is_recursive: false,
        follows_links: false,
        file_globs: Vec::new(),
        excluded_dirs: Vec::new(),
        on_nul: OnNul::EndLine,
        listing: None,
        counts: false,
        stops_at_first: false,
        discards_output: false,
        colours_terminal: false,
        paths: None,
        before: None,
        after: None,
        context: None,
    };
    let mut parser = lexopt::Parser::from_args(args);
    // To GNU grep, the pattern of `-e=x` is `=x`.
    parser.set_short_equals(false);
    let words = flag::parse(parser, &[FLAGS], &mut options).map_err(|error| match error {
        FlagError::Unknown(flag) => NotMine::new(format!("{flag} is not supported")),
        FlagError::Lacking(names) => NotMine::new(format!("{names} is not supported")),
        FlagError::BadValue { flag, value, .. } => {
            NotMine::new(format!("{flag} is not supported with {value:?}"))
        }
        FlagError::Syntax(error) => NotMine::mistake(error.to_string()),
    })?;
    if options.has_two_syntaxes {
        return Err(NotMine::mistake("conflicting matchers specified"));
    }
    Ok((options, words))
}

impl Options {
    fn set_syntax(&mut self, syntax: Syntax) {
        self.has_two_syntaxes |=
            self.syntax.replace(syntax).is_some_and(|earlier| earlier != syntax);
    }

    fn add_file_glob(&mut self, glob: &str, is_included: bool) -> Result<(), String> {
        self.file_globs.push(FileGlob { glob: glob.to_owned(), is_included });
        Ok(())
    }
}

fn binary_files(options: &mut Options, kind: &str) -> Result<(), String> {
    one_of(kind, &["binary", "text", "without-match"])?;
    options.on_nul = match kind {
        "binary" => OnNul::EndLine,
        "text" => OnNul::Search,
        _ => OnNul::Stop,
    };
    Ok(())
}
