//! From grep's arguments to a request, and to the way in which its answer is shown.

use std::path::{Path, PathBuf};

use fossick_search::{
    Case, End, Error, ErrorKind, Excerpts, FILE_TYPES_PER_CALL, Grep, GrepOutput, Report,
    SkipReason, Sort, file_type_named,
};

use super::lines::Layout;
use super::{Arguments, Mode};
use crate::text::shorten;
use crate::tools::Call;
use crate::tools::arguments::head_limit;
use crate::tools::globs::{Commas, separate};
use crate::tools::help::Help;
use crate::tools::paths::split_place;
use crate::{ALL_DOCUMENTS, SELECTED_DOCUMENTS};

/// The defaults of `head_limit`, which keep a typical answer to a few thousand tokens.
const DEFAULT_LINES: usize = 200;
const DEFAULT_FILES: usize = 500;
/// The caps on `head_limit`. More entries would rarely fit on a page.
const MAX_LINES: usize = 2000;
const MAX_FILES: usize = 10_000;
/// How much of an argument a remark quotes.
const MAX_QUOTE_BYTES: usize = 80;

pub(super) struct Plan {
    pub(super) request: Grep,
    pub(super) layout: Layout,
    /// Secret files that the walk searched before it met the link that makes them secret. Their
    /// lines are left out, but still count towards offsets, since an earlier page may have ended
    /// before that link.
    pub(super) withheld: Vec<PathBuf>,
    /// The most lines in the answer. A page goes past this only to reach its first match.
    pub(super) max_lines: usize,
    /// Remarks for the model on the arguments that do not apply as they were given.
    pub(super) remarks: Vec<String>,
    /// The names of the given arguments that have an effect only if lines are shown.
    for_lines: Vec<&'static str>,
    /// The first type that is not known, and was taken as an extension.
    unknown_type: Option<String>,
}

impl Plan {
    pub(super) fn new(
        arguments: Arguments,
        call: &Call<'_>,
        help: &Help<'_>,
    ) -> Result<Self, Error> {
        let settings = &call.tools.settings;
        let mode = arguments.mode(settings.content_by_default)?;
        let output = match mode {
            Some(Mode::Content) => GrepOutput::Lines,
            Some(Mode::Count) => GrepOutput::Count,
            Some(Mode::FilesWithMatches) | None => GrepOutput::Files,
        };
        let max_lines = head_limit(arguments.head_limit, DEFAULT_LINES, MAX_LINES);
        let max_files = head_limit(arguments.head_limit, DEFAULT_FILES, MAX_FILES);
        let may_expand =
            settings.expand_definitions && !arguments.has_context() && !arguments.only_matching;
        let (mut remarks, for_lines) = (arguments.conflicts(), arguments.for_lines());
        let (before, after) = arguments.sides();
        // Any run of so many lines has a match, unless it ends the answer.
        let lines_for_a_match = before.saturating_add(after).saturating_add(1);
        let paths = without_places(&arguments.path.into_list(), call, &mut remarks)?;
        let dir = paths.first().map_or(Path::new(""), PathBuf::as_path);
        let globs = separate(arguments.glob, Commas::All, dir, help);
        let (types, unknown_type) = file_types(&arguments.types.into_list());
        if let Some(name) = &unknown_type {
            remarks.push(format!("The type {name:?} is not known, and was taken as an extension."));
        }
        let request = Grep {
            lines_of_one_file: mode.is_none() && paths.len() == 1,
            paths,
            globs,
            types,
            output,
            case: if arguments.ignore_case { Case::Insensitive } else { Case::Sensitive },
            literal: arguments.literal,
            word: arguments.word,
            invert: arguments.invert_match,
            multiline: arguments.multiline,
            dot_all: arguments.multiline,
            // A count is of lines, whatever `only_matching` says. With `multiline` it is of matches.
            only_matching: if output == GrepOutput::Count {
                arguments.multiline
            } else {
                arguments.only_matching
            },
            before,
            after,
            definitions: settings.label_definitions || may_expand,
            excerpts: if may_expand { Some(Excerpts::AroundHits) } else { None },
            max_line_chars: Some(settings.line_chars),
            encoding: arguments.encoding,
            no_ignore: arguments.no_ignore,
            skip_secrets: !settings.search_secrets,
            skip_agent_ignored: true,
            skip_worktrees: true,
            documents: Some(if arguments.documents { ALL_DOCUMENTS } else { SELECTED_DOCUMENTS }),
            sort: arguments.sort.unwrap_or(Sort::Path),
            offset: arguments.offset,
            limit: Some(if output == GrepOutput::Lines {
                max_lines.max(lines_for_a_match)
            } else {
                max_files
            }),
            max_matches: arguments.max_matches.filter(|&count| count != 0),
            cancel: Some(call.token.clone()),
            ..Grep::new(arguments.pattern)
        };
        let layout = Layout {
            has_numbers: arguments.line_numbers.unwrap_or(true),
            has_context: request.before > 0 || request.after > 0,
            has_labels: settings.label_definitions,
        };
        Ok(Self {
            request,
            layout,
            withheld: Vec::new(),
            max_lines,
            remarks,
            for_lines,
            unknown_type,
        })
    }

    pub(super) fn withholds(&self, file: &Path) -> bool {
        let is_among = |paths: &[PathBuf]| paths.iter().any(|path| path == file);
        is_among(&self.withheld) && !is_among(&self.request.paths)
    }

    /// For an answer of files or counts, the remark that names the arguments which only apply to
    /// lines.
    pub(super) fn remark_without_lines(&self) -> Option<String> {
        let verb = match self.for_lines.len() {
            0 => return None,
            1 => "needs",
            _ => "need",
        };
        Some(format!("{} {verb} output_mode=\"content\".", self.for_lines.join(", ")))
    }

    /// Fails if a type was unknown and no file has it as an extension either, which was most likely
    /// a mistake.
    pub(super) fn check_types(&self, report: &Report) -> Result<(), Error> {
        match &self.unknown_type {
            Some(name) if selected_nothing(report) && report.end == End::Complete => {
                Err(Error::new(
                    ErrorKind::InvalidArgument,
                    format!(
                        "unknown file type {name:?}, and no file to search has that extension; \
                     give a language such as python, or an extension such as tsx"
                    ),
                ))
            }
            _ => Ok(()),
        }
    }
}

impl Arguments {
    /// The output mode that the arguments ask for. `None` leaves it to the path: lines for one
    /// file, and otherwise files.
    fn mode(&self, content_by_default: bool) -> Result<Option<Mode>, Error> {
        let flags = [(self.only_paths, Mode::FilesWithMatches), (self.count, Mode::Count)];
        let mut mode = self.output_mode;
        for (_, flagged) in flags.into_iter().filter(|(is_set, _)| *is_set) {
            if *mode.get_or_insert(flagged) != flagged {
                let message = "`-l`, `-c` and `output_mode` ask for different modes; give one";
                return Err(Error::new(ErrorKind::InvalidArgument, message));
            }
        }
        if mode.is_none() && (content_by_default || self.has_context() || self.only_matching) {
            mode = Some(Mode::Content);
        }
        Ok(mode)
    }

    fn has_context(&self) -> bool {
        self.before_context.is_some() || self.after_context.is_some() || self.context.is_some()
    }

    /// The lines of context before and after a match.
    fn sides(&self) -> (usize, usize) {
        let around = self.context.unwrap_or(0);
        let side = |lines| if lines == 0 { around } else { lines };
        match (self.before_context, self.after_context) {
            // Models that fill in every argument write a zero for a side that they do not mean to set.
            (Some(before), Some(after)) => (side(before), side(after)),
            (before, after) => (before.unwrap_or(around), after.unwrap_or(around)),
        }
    }

    /// The names of the given arguments that only apply to lines. A zero or a `false` does not
    /// count as given.
    fn for_lines(&self) -> Vec<&'static str> {
        let given = [
            ("after_context", self.after_context > Some(0)),
            ("before_context", self.before_context > Some(0)),
            ("context", self.context > Some(0)),
            ("line_numbers", self.line_numbers == Some(true)),
            ("only_matching", self.only_matching),
        ];
        given.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name).collect()
    }

    /// Remarks on the arguments that others override.
    fn conflicts(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        let is_overridden = |side: Option<usize>| side > Some(0) && side != self.context;
        if self.context > Some(0)
            && is_overridden(self.before_context)
            && is_overridden(self.after_context)
        {
            remarks.push("after_context and before_context override context.".to_owned());
        }
        if self.invert_match && self.only_matching {
            remarks.push("With invert_match, only_matching shows whole lines.".to_owned());
        }
        remarks
    }
}

fn selected_nothing(report: &Report) -> bool {
    let after_filters =
        [SkipReason::Binary, SkipReason::Secret, SkipReason::Document, SkipReason::TooLarge];
    report.searched == 0 && after_filters.iter().all(|&reason| report.skipped.count(reason) == 0)
}

/// The paths to search, without the line numbers of such as `a.ts:12-40`. A remark says if any were
/// dropped.
fn without_places(
    written: &[String],
    call: &Call<'_>,
    remarks: &mut Vec<String>,
) -> Result<Vec<PathBuf>, Error> {
    let (mut paths, mut with_place) = (Vec::new(), None);
    for written in written {
        let (path, place) = split_place(written, call)?;
        if place.is_some() {
            with_place.get_or_insert(written);
        }
        paths.push(path.into());
    }
    if let Some(written) = with_place {
        let written = shorten(written, MAX_QUOTE_BYTES);
        remarks.push(format!("The whole file was searched: {written:?} does not narrow it."));
    }
    Ok(paths)
}

/// The engine's names for the file types in `given`, and the first type that is not known.
fn file_types(given: &[String]) -> (Vec<String>, Option<String>) {
    let (mut types, mut unknown) = (Vec::new(), None);
    // Models write `js,ts` or `*.{js,ts}` for two types.
    let names = given.iter().flat_map(|list| list.split([',', ' ', '|', '{', '}']));
    let names = names.filter(|name| name.contains(char::is_alphanumeric));
    // One more than the engine takes is enough for it to refuse them.
    for name in names.take(FILE_TYPES_PER_CALL + 1) {
        types.push(file_type_named(name).unwrap_or_else(|| {
            unknown.get_or_insert_with(|| shorten(name, MAX_QUOTE_BYTES).into_owned());
            format!(".{name}")
        }));
    }
    (types, unknown)
}
