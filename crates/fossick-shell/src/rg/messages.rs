//! rg's messages, in its own words: hosts know its errors by them.

use std::io::Write;
use std::path::{Path, PathBuf};

use fossick_search::{Case, Error, ErrorKind, Failure, Grep, OnNul, Report, SkipReason};
use grep_regex::RegexMatcherBuilder;

use super::options::Options;
use super::stand_in::Refusal;
use crate::NotMine;
use crate::environment::Environment;
use crate::flag::FlagError;
use crate::messages::{Silenced, report_limits, say};
use crate::search::Dialect;

/// The release of ripgrep that we stand in for.
const RG_VERSION: &str = "15.2.0";
/// The largest regex that is compiled only to learn rg's message. The engine's own limit is the same.
const CHECKED_REGEX_BYTES: usize = 24 << 20;

/// The messages of one search.
pub(super) struct RgDialect {
    silenced: Silenced,
    note: Option<String>,
    /// The paths that lead nowhere, each with the system's reason.
    pub(super) missing: Vec<(PathBuf, String)>,
    pub(super) missing_ignore_files: Vec<(PathBuf, String)>,
    is_threaded: bool,
    has_implicit_path: bool,
    /// The command searches the text of the directory's files, and has not met one yet.
    has_searched_nothing: bool,
    may_use_pcre2: bool,
}

/// What becomes of a command line that does not parse.
pub(super) fn refuse_flag(error: FlagError) -> Refusal {
    let version = format!("ripgrep {RG_VERSION} (fossick {})\n", env!("CARGO_PKG_VERSION"));
    Refusal::NotMine(match error {
        FlagError::Lacking("-V --version") => NotMine::new("--version is the real program's").with_output(version),
        FlagError::Lacking("-h --help") => NotMine::new("--help is the real program's")
            .with_output(version + "\nThis is fossick, standing in for rg. `fossick grep --help` lists most of its flags.\n"),
        FlagError::Lacking(names) => NotMine::new(format!("{} is not supported", names.replace(' ', " or "))),
        // For a long flag, rg goes on to offer similar ones.
        FlagError::Unknown(flag) => NotMine::mistake(format!("unrecognized flag {flag}")),
        FlagError::BadValue { flag, value, .. } if flag == "-E" && value.to_str().is_some() => {
            let label = value.display();
            return Refusal::Error(format!("error parsing flag -E: grep config error: unknown encoding: {label}"));
        }
        FlagError::BadValue { flag, why, .. } => NotMine::mistake(format!("error parsing flag {flag}: {why}")),
        FlagError::Syntax(error) => NotMine::mistake(error.to_string()),
    })
}

/// Fails for the patterns that rg refuses and the engine would take: one that may have a NUL, or is
/// over a limit that the command sets.
pub(super) fn check_pattern(
    options: &Options,
    environment: &Environment<'_>,
) -> Result<(), Refusal> {
    let request = &options.request;
    let may_have_nul = |pattern: &String| {
        ["\0", r"\x", r"\u", r"\U"].iter().any(|escape| pattern.contains(escape))
    };
    if options.regex_size_limit.is_none() && !request.patterns.iter().any(may_have_nul) {
        return Ok(());
    }
    let (request, limit, may_use_pcre2) =
        (request.clone(), options.regex_size_limit, options.may_use_pcre2);
    match environment.run_blocking(move || Ok(pattern_error(&request, limit, may_use_pcre2)))?? {
        Some(message) if options.searches_text() => Err(Refusal::Error(message)),
        _ => Ok(()),
    }
}

/// What rg says of the request's patterns, if it refuses them.
fn pattern_error(
    request: &Grep,
    size_limit: Option<u64>,
    may_use_pcre2: bool,
) -> Result<Option<String>, NotMine> {
    let rules = request.emulation.as_ref().map(|emulation| emulation.text).unwrap_or_default();
    let mut builder = RegexMatcherBuilder::new();
    builder.multi_line(true).fixed_strings(request.literal).dot_matches_new_line(request.dot_all);
    builder
        .case_insensitive(request.case == Case::Insensitive)
        .case_smart(request.case == Case::Smart);
    builder.word(request.word).whole_line(request.whole_line);
    builder.size_limit(
        size_limit.map_or(CHECKED_REGEX_BYTES, |limit| CHECKED_REGEX_BYTES.min(limit as usize)),
    );
    builder.line_terminator(Some(b'\n'));
    if rules.is_crlf {
        builder.crlf(true);
    }
    if request.multiline {
        builder.line_terminator(None);
    }
    if rules.on_nul != OnNul::Search {
        builder.ban_byte(Some(0));
    }
    let Err(error) = builder.build_many(&request.patterns) else { return Ok(None) };
    let mut message = error.to_string();
    match error.kind() {
        grep_regex::ErrorKind::NotAllowed(_) => {
            message += "\n\nConsider enabling multiline mode with the --multiline flag (or -U for short).\n\
                        When multiline mode is enabled, new line characters can be matched.";
        }
        grep_regex::ErrorKind::Banned(_) => {
            message += "\n\nConsider enabling text mode with the --text flag (or -a for short). Otherwise,\n\
                        binary detection is enabled and matching a NUL byte is impossible.";
        }
        _ => {}
    }
    // The real program may have PCRE2, which it then tries or offers, and its limit is higher.
    if may_use_pcre2
        || ["backreferences", "look-around", "size limit"]
            .iter()
            .any(|words| message.contains(words))
    {
        return Err(NotMine::mistake(message));
    }
    Ok(Some(message))
}

impl RgDialect {
    pub(super) fn new(options: &Options, note: Option<String>, has_implicit_path: bool) -> Self {
        Self {
            silenced: options.silenced,
            note,
            missing: Vec::new(),
            missing_ignore_files: Vec::new(),
            is_threaded: options.layout.is_threaded,
            has_implicit_path,
            has_searched_nothing: has_implicit_path && options.searches_text(),
            may_use_pcre2: options.may_use_pcre2,
        }
    }

    fn complain(&self, stderr: &mut dyn Write, message: &str) {
        if !self.silenced.files {
            say(stderr, "rg", message.as_bytes());
        }
    }

    /// A path as rg's walk spells it, which is with `./` if the command has no path.
    fn walked(&self, path: &Path) -> String {
        let is_relative = self.has_implicit_path && path.is_relative();
        format!("{}{}", if is_relative { "./" } else { "" }, path.display())
    }

    /// The message for a path that a walk cannot use. rg's walk with one thread has words of its own.
    fn walk_error(&self, path: &Path, why: &str) -> String {
        let path = self.walked(path);
        if self.is_threaded {
            format!("{path}: {why}")
        } else {
            format!("{path}: IO error for operation on {path}: {why}")
        }
    }
}

impl Dialect for RgDialect {
    fn explain(&self, request: &Grep, error: Error) -> Result<String, NotMine> {
        if error.kind() != ErrorKind::InvalidPattern {
            return Err(error.into());
        }
        let message = pattern_error(request, None, self.may_use_pcre2)?;
        message.ok_or_else(|| {
            NotMine::new("a pattern that parses only inside a group is not supported")
        })
    }

    fn begin(&mut self, stderr: &mut dyn Write) -> bool {
        if let Some(note) = &self.note {
            say(stderr, "rg", note.as_bytes());
        }
        for (path, why) in self.missing_ignore_files.iter().filter(|_| !self.silenced.ignore_files)
        {
            self.complain(stderr, &format!("{}: {why}", path.display()));
        }
        for (path, why) in &self.missing {
            self.complain(stderr, &self.walk_error(path, why));
        }
        !self.missing.is_empty()
    }

    fn report(&mut self, stderr: &mut dyn Write, report: &Report) -> bool {
        let mut has_failed = false;
        self.has_searched_nothing &=
            report.searched == 0 && report.skipped.count(SkipReason::Binary) == 0;
        // rg gives all the bad rules of one directory in one message.
        let mut dir_of_last_rule = None;
        for failure in report.skipped.failures() {
            let message = match failure {
                Failure::File(path, why) => {
                    self.has_searched_nothing = false;
                    format!("{}: {why}", path.display())
                }
                Failure::Dir(path, why) | Failure::Link(path, why) => self.walk_error(path, why),
                Failure::Loop { link, ancestor } => {
                    let (link, ancestor) = (self.walked(link), self.walked(ancestor));
                    format!("File system loop found: {link} points to an ancestor {ancestor}")
                }
                Failure::Rule(..) | Failure::NamedIgnoreFile(..) if self.silenced.ignore_files => {
                    continue;
                }
                Failure::Rule(path, why) => format!("{}: {why}", self.walked(path)),
                Failure::RuleAbove(path, why) | Failure::NamedIgnoreFile(path, why) => {
                    format!("{}: {why}", path.display())
                }
            };
            has_failed |= !matches!(failure, Failure::Rule(..) | Failure::NamedIgnoreFile(..));
            let dir = if let Failure::Rule(path, _) = failure { path.parent() } else { None };
            if dir.is_some() && dir == dir_of_last_rule && !self.silenced.files {
                let _ = writeln!(stderr, "{message}");
            } else {
                self.complain(stderr, &message);
            }
            dir_of_last_rule = dir;
        }
        report_limits(stderr, report, self.silenced) || has_failed
    }

    fn finish(&mut self, stderr: &mut dyn Write) -> bool {
        if self.has_searched_nothing {
            self.complain(
                stderr,
                "No files were searched, which means ripgrep probably applied a filter you didn't expect.\n\
                 Running with --debug will show why files are being skipped.",
            );
        }
        self.has_searched_nothing
    }
}
