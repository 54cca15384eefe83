//! rg's flags, and what each one sets. `fossick grep` has most of them, and a few of its own.

use std::time::Duration;

use fossick_search::{BinaryFiles, Case, FileTime, Sort};
use fossick_text::Encoding;

use super::options::{Options, TypeChange};
use crate::flag::{Flag, bytes, lacking, number, one_of, switch, toggle, value};
use crate::print::Mode;

type Flags = &'static [Flag<Options>];

/// The flags of both programs, under the headings of `fossick grep --help`.
pub(super) const SHARED: [(&str, Flags); 5] = [
    ("Matching", MATCHING),
    ("Choosing files", CHOOSING_FILES),
    ("What to print", WHAT_TO_PRINT),
    ("How to print it", HOW_TO_PRINT),
    ("", WITHOUT_EFFECT),
];

#[rustfmt::skip]
const MATCHING: Flags = &[
    value("-e --regexp", "PATTERN", "A pattern; may be given several times",
        |o, text| { o.request.patterns.push(text.to_owned()); Ok(()) }),
    bytes("-f --file", "FILE", "Read patterns from a file, one to a line; - is standard input",
        |o, path| o.pattern_files.push((o.request.patterns.len(), path.into()))),
    switch("-i --ignore-case", "Ignore case", |o| o.request.case = Case::Insensitive),
    switch("-S --smart-case", "Ignore case unless the pattern has a capital letter",
        |o| o.request.case = Case::Smart),
    switch("-s --case-sensitive", "Mind case (the default)",
        |o| o.request.case = Case::Sensitive),
    switch("-w --word-regexp", "Match whole words only",
        |o| (o.request.word, o.request.whole_line) = (true, false)),
    switch("-x --line-regexp", "Match whole lines only",
        |o| (o.request.word, o.request.whole_line) = (false, true)),
    toggle("-F --fixed-strings", "--no-fixed-strings", "Take the pattern as plain text (also --literal)",
        |o, on| o.request.literal = on),
    toggle("-v --invert-match", "--no-invert-match", "Show the lines that do not match",
        |o, on| o.request.invert = on),
    toggle("-U --multiline", "--no-multiline", "Let matches span lines",
        |o, on| o.request.multiline = on),
    toggle("--multiline-dotall", "--no-multiline-dotall", "With -U, let . match a line end",
        |o, on| o.request.dot_all = on),
    number("-m --max-count", "Leave a file after this many matching lines",
        |o, count| o.request.max_count = Some(count)),
    value("-E --encoding", "LABEL", "The encoding of files with no BOM, such as gbk", encoding),
    switch("--no-encoding", "", |o| (o.request.encoding, o.rules.text.keeps_bom) = (None, false)),
];

#[rustfmt::skip]
const CHOOSING_FILES: Flags = &[
    value("-g --glob", "GLOB",
        "Search only files that match this, relative to the current directory or to PATH; ! excludes",
        |o, glob| { o.globs.push(glob.to_owned()); Ok(()) }),
    value("--iglob", "GLOB", "The same, in any case",
        |o, glob| { o.globs_any_case.push(glob.to_owned()); Ok(()) }),
    toggle("--glob-case-insensitive", "--no-glob-case-insensitive", "Take each -g as an --iglob",
        |o, on| o.globs_ignore_case = on),
    value("-t --type", "TYPE", "Search only files of this type, such as rust",
        |o, name| { o.types.push(TypeChange::Select(name.to_owned())); Ok(()) }),
    value("-T --type-not", "TYPE", "Leave out files of this type",
        |o, name| { o.types.push(TypeChange::Negate(name.to_owned())); Ok(()) }),
    number("-d --max-depth --maxdepth", "Go at most this many levels below each PATH",
        |o, depth| o.request.max_depth = Some(depth)),
    toggle("--no-ignore", "--ignore", "Search ignored files too", |o, on| o.read_ignore_files(!on)),
    toggle("-. --hidden", "--no-hidden", "Search hidden files (the default; --no-hidden skips them)",
        |o, on| o.request.hidden = on),
    toggle("--binary", "--no-binary", "Search binary files too, and say only that they match",
        |o, on| o.request.binary = if on { BinaryFiles::FirstMatch } else { BinaryFiles::Skip }),
    toggle("-a --text", "--no-text", "Search binary files as text",
        |o, on| o.request.binary = if on { BinaryFiles::Text } else { BinaryFiles::Skip }),
    switch("-u --unrestricted", "Once is --no-ignore, twice adds --hidden, and three times --binary",
        unrestrict),
];

#[rustfmt::skip]
const WHAT_TO_PRINT: Flags = &[
    switch("-l --files-with-matches", "The paths of the files that match",
        |o| o.layout.mode = Mode::FilesWithMatches),
    switch("--files-without-match", "The paths of the files that do not",
        |o| o.layout.mode = Mode::FilesWithoutMatch),
    switch("--files", "The paths of the files that would be searched. It takes no pattern",
        |o| o.layout.mode = Mode::Files),
    switch("-c --count", "How many lines of each file match", |o| o.layout.mode = Mode::Count),
    switch("--count-matches", "How many matches each file has", |o| o.layout.mode = Mode::CountMatches),
    switch("--json", "The lines, as rg's JSON messages", |o| o.layout.mode = Mode::Json),
    switch("--no-json", "", |o| if o.layout.mode == Mode::Json { o.layout.mode = Mode::Lines }),
    switch("--type-list", "The file types", |o| o.layout.mode = Mode::TypeList),
    switch("-q --quiet", "Nothing: stop at the first match", |o| o.layout.is_quiet = true),
    switch("-o --only-matching", "Only the matched text", |o| o.request.only_matching = true),
    value("-r --replace", "TEXT",
        "This in place of each match, with $1 or ${name} for a group. No file is changed",
        |o, text| { o.request.replacement = Some(text.to_owned()); Ok(()) }),
    number("-A --after-context", "Lines after each match", |o, lines| o.after = Some(lines)),
    number("-B --before-context", "Lines before each match", |o, lines| o.before = Some(lines)),
    number("-C --context", "Lines around each match", |o, lines| o.context = lines),
    toggle("--no-messages", "--messages", "No message about a file that cannot be searched",
        |o, on| o.silenced.files = on),
    toggle("--no-ignore-messages", "--ignore-messages", "", |o, on| o.silenced.ignore_files = on),
];

#[rustfmt::skip]
const HOW_TO_PRINT: Flags = &[
    value("--sort", "KEY", "Ascending by path (the default), modified, accessed or created",
        |o, key| sort(o, key, false)),
    value("--sortr", "KEY", "Descending by one of those", |o, key| sort(o, key, true)),
    toggle("--sort-files", "--no-sort-files", "",
        |o, on| drop(sort(o, if on { "path" } else { "none" }, false))),
    switch("-n --line-number", "Show line numbers (the default on a terminal)",
        |o| o.numbers = Some(true)),
    switch("-N --no-line-number", "Hide line numbers", |o| o.numbers = Some(false)),
    switch("-H --with-filename", "Show the path even when one file is searched",
        |o| o.paths = Some(true)),
    switch("-I --no-filename", "Never show the path", |o| o.paths = Some(false)),
    toggle("--heading", "--no-heading",
        "Show the path above a file's lines (the default on a terminal; --no-heading puts it on each)",
        |o, on| o.headings = Some(on)),
    toggle("--column", "--no-column", "Show the column of each line's first match, in bytes",
        |o, on| o.columns = Some(on)),
    toggle("-b --byte-offset", "--no-byte-offset", "Show where each line is in its file",
        |o, on| o.layout.has_offsets = on),
    switch("--vimgrep", "Show a line once for each match, with path, line and column",
        |o| o.layout.is_per_match = true),
    switch("-0 --null", "End each path with a NUL", |o| o.layout.ends_paths_with_nul = true),
    number("-M --max-columns", "Leave out the text of lines with more bytes than this",
        |o, bytes| o.layout.max_columns = if bytes == 0 { None } else { Some(bytes) }),
    toggle("--max-columns-preview", "--no-max-columns-preview", "With -M, show the start of such lines",
        |o, on| o.layout.has_previews = on),
    toggle("--trim", "--no-trim", "Leave out the white space that starts a line",
        |o, on| o.layout.trims = on),
    value("--color", "WHEN", "When to use colour: auto (the default), always or never", colour),
    switch("-p --pretty", "Colour, headings and line numbers",
        |o| (o.colour, o.headings, o.numbers) = (Some(true), Some(true), Some(true))),
    value("--context-separator", "TEXT", "The line between runs of context [default: --]",
        |o, text| { o.layout.context_separator = Some(grep_cli::unescape(text)); Ok(()) }),
    switch("--no-context-separator", "", |o| o.layout.context_separator = None),
    value("--field-match-separator", "TEXT", "What follows each field of a matching line [default: :]",
        |o, text| { o.layout.match_field_end = grep_cli::unescape(text); Ok(()) }),
    value("--field-context-separator", "TEXT", "The same for context [default: -]",
        |o, text| { o.layout.context_field_end = grep_cli::unescape(text); Ok(()) }),
    value("--path-separator", "BYTE", "What to print between the names in a path", path_separator),
    number("-j --threads", "How many threads to search with [default: one for each core, up to 12]",
        |o, threads| o.engine.threads = threads),
];

/// These ask for what is done anyway, or tune what the engine does not have. Some do have an effect in
/// [`RG`], which is looked at first.
#[rustfmt::skip]
const WITHOUT_EFFECT: Flags = &[
    switch("--no-config --mmap --no-mmap --line-buffered --no-line-buffered --block-buffered \
        --no-block-buffered --crlf --no-crlf --no-require-git --no-follow --no-one-file-system \
        --no-pcre2 --unicode --pcre2-unicode --auto-hybrid-regex --no-auto-hybrid-regex --no-pre \
        --no-search-zip --no-stats --no-include-zero --ignore-files --no-ignore-files \
        --no-ignore-file-case-insensitive", "", |_| {}),
    value("--dfa-size-limit", "SIZE", "", |_, text| size(text).map(drop)),
    value("--regex-size-limit", "SIZE", "",
        |o, text| { o.regex_size_limit = Some(size(text)?); Ok(()) }),
    value("--engine", "ENGINE", "",
        |o, engine| { o.may_use_pcre2 = engine == "auto"; one_of(engine, &["default", "auto"]) }),
    value("--hyperlink-format", "FORMAT", "", |_, format| one_of(format, &["none", ""])),
];

/// The flags that only `fossick grep` has.
#[rustfmt::skip]
pub(super) const OWN: Flags = &[
    switch("--literal", "", |o| o.request.literal = true),
    switch("--documents",
        "Search the text of PDFs, office files and notebooks, numbered as `fossick read` shows it",
        |o| o.searches_documents = true),
    switch("--show-function",
        "Above the matches in a function or a type, its signature, as git grep does",
        |o| o.request.definitions = true),
    number("--head-limit", "Show at most this many lines, or files",
        |o, limit| o.request.limit = if limit == 0 { None } else { Some(limit) }),
    number("--offset", "Pass over this many first", |o, offset| o.request.offset = offset),
    number("--timeout-ms", "Stop after this long, keeping what was found",
        |o, time| o.engine.timeout = Some(Duration::from_millis(time as u64))),
    switch("--no-index", "Do not use an index that `fossick index` has stored",
        |o| o.engine.no_index = true),
    switch("--trust-stamps",
        "Believe, as git status does, that a file with the same stat is unchanged. This lets macOS \
        and any local file system use an index",
        |o| o.engine.trust_stamps = true),
];

/// The flags that only `rg` has, or that have an effect only there.
#[rustfmt::skip]
pub(super) const RG: Flags = &[
    toggle("-L --follow", "--no-follow", "", |o, on| o.rules.files.follows_links = on),
    value("--max-filesize", "SIZE", "",
        |o, text| { o.rules.files.max_file_size = Some(size(text)?); Ok(()) }),
    bytes("--ignore-file", "FILE", "", |o, path| o.rules.files.ignore_files.push(path.into())),
    toggle("--ignore-files", "--no-ignore-files", "", |o, on| o.skips_named_ignore_files = !on),
    toggle("--ignore-dot", "--no-ignore-dot", "", |o, on| o.rules.files.ignores.dot = on),
    toggle("--ignore-vcs", "--no-ignore-vcs", "", |o, on| o.rules.files.ignores.git = on),
    toggle("--ignore-exclude", "--no-ignore-exclude", "", |o, on| o.rules.files.ignores.git_exclude = on),
    toggle("--ignore-parent", "--no-ignore-parent", "", |o, on| o.rules.files.ignores.parents = on),
    toggle("--ignore-global", "--no-ignore-global", "", |o, on| o.reads_global_ignore_file = on),
    toggle("--require-git", "--no-require-git", "", |o, on| o.rules.files.ignores.git_anywhere = !on),
    toggle("--ignore-file-case-insensitive", "--no-ignore-file-case-insensitive", "",
        |o, on| o.rules.files.ignores.any_case = on),
    value("--type-add", "SPEC", "", |o, spec| { o.types.push(TypeChange::Add(spec.to_owned())); Ok(()) }),
    value("--type-clear", "TYPE", "", |o, name| { o.types.push(TypeChange::Clear(name.to_owned())); Ok(()) }),
    toggle("--crlf", "--no-crlf", "", |o, on| o.rules.text.is_crlf = on),
    toggle("--mmap", "--no-mmap", "", |o, on| o.maps_files = Some(on)),
    toggle("--include-zero", "--no-include-zero", "", |o, on| o.layout.has_zero_counts = on),
    toggle("--auto-hybrid-regex", "--no-auto-hybrid-regex", "", |o, on| o.may_use_pcre2 = on),
    switch("--no-config", "", |o| o.skips_config = true),
    lacking("-h --help"),
    lacking("-V --version"),
    lacking("-P --pcre2"),
    lacking("-z --search-zip"),
    lacking("--colors"),
    lacking("--debug"),
    lacking("--generate"),
    lacking("--hostname-bin"),
    lacking("--no-unicode --no-pcre2-unicode"),
    lacking("--null-data"),
    lacking("--one-file-system"),
    lacking("--passthru --passthrough"),
    lacking("--pcre2-version"),
    lacking("--pre"),
    lacking("--pre-glob"),
    lacking("--stats"),
    lacking("--stop-on-nonmatch"),
    lacking("--trace"),
];

fn unrestrict(options: &mut Options) {
    options.times_unrestricted += 1;
    match options.times_unrestricted {
        1 => options.read_ignore_files(false),
        2 => options.request.hidden = true,
        _ => options.request.binary = BinaryFiles::FirstMatch,
    }
}

fn encoding(options: &mut Options, label: &str) -> Result<(), String> {
    options.rules.text.keeps_bom = label == "none";
    options.request.encoding = None;
    if label != "none" && label != "auto" {
        Encoding::for_label(label).map_err(|error| error.to_string())?;
        options.request.encoding = Some(label.to_owned());
    }
    Ok(())
}

fn sort(options: &mut Options, key: &str, is_descending: bool) -> Result<(), String> {
    one_of(key, &["path", "modified", "accessed", "created", "none"])?;
    options.is_sorted = key != "none";
    let request = &mut options.request;
    (request.sort, request.reverse) = match key {
        "none" => (Sort::Path, false),
        "path" => (Sort::Path, is_descending),
        // The engine's order by time is newest first.
        _ => (Sort::Modified, !is_descending),
    };
    request.sort_time = match key {
        "accessed" => FileTime::Accessed,
        "created" => FileTime::Created,
        _ => FileTime::Modified,
    };
    Ok(())
}

fn colour(options: &mut Options, when: &str) -> Result<(), String> {
    one_of(when, &["auto", "always", "ansi", "never"])?;
    options.colour = if when == "auto" { None } else { Some(when != "never") };
    Ok(())
}

fn path_separator(options: &mut Options, text: &str) -> Result<(), String> {
    options.layout.path_separator = match grep_cli::unescape(text)[..] {
        [] => None,
        [byte] => Some(byte),
        _ => return Err("it must be one byte".into()),
    };
    Ok(())
}

fn size(text: &str) -> Result<u64, String> {
    grep_cli::parse_human_readable_size(text).map_err(|error| error.to_string())
}
