//! The flags of `fossick grep`, which are rg's, and what each one sets.

use fossick::{BinaryFiles, Case, FileTime, Sort};

use super::flag::{Flag, number, switch, toggle, value};
use super::options::{Mode, Options};

/// They take effect in the order in which they are given, so the last one wins, as in rg.
#[rustfmt::skip]
pub(super) const GROUPS: &[(&str, &[Flag])] = &[
    ("Matching", &[
        value("-e --regexp", "PATTERN", "A pattern; may be given several times",
            |o, text| { o.request.patterns.push(text.to_owned()); Ok(()) }),
        value("-f --file", "FILE", "Read patterns from a file, one to a line; - is standard input",
            |o, path| { o.pattern_files.push((o.request.patterns.len(), path.into())); Ok(()) }),
        switch("-i --ignore-case", "Ignore case", |o| o.request.case = Case::Insensitive),
        switch("-S --smart-case", "Ignore case unless the pattern has a capital letter",
            |o| o.request.case = Case::Smart),
        switch("-s --case-sensitive", "Mind case (the default)",
            |o| o.request.case = Case::Sensitive),
        switch("-w --word-regexp", "Match whole words only",
            |o| (o.request.word, o.request.whole_line) = (true, false)),
        switch("-x --line-regexp", "Match whole lines only", 
            |o| (o.request.word, o.request.whole_line) = (false, true)),
        toggle("-F --fixed-strings --literal", "--no-fixed-strings", "Take the pattern as plain text (also --literal)",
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
        switch("--no-encoding", "", |o| o.request.encoding = None),
    ]),
    ("Choosing files", &[
        value("-g --glob", "GLOB",
            "Search only files that match this, relative to the current directory or to PATH; ! excludes",
            |o, glob| { o.request.globs.push(glob.to_owned()); Ok(()) }),
        value("--iglob", "GLOB", "The same, in any case",
            |o, glob| { o.request.globs_any_case.push(glob.to_owned()); Ok(()) }),
        toggle("--glob-case-insensitive", "--no-glob-case-insensitive", "Take each -g as an --iglob",
            |o, on| o.globs_ignore_case = on),
        value("-t --type", "TYPE", "Search only files of this type, such as rust",
            |o, name| { o.request.types.push(name.to_owned()); Ok(()) }),
        value("-T --type-not", "TYPE", "Leave out files of this type",
            |o, name| { o.request.types_not.push(name.to_owned()); Ok(()) }),
        number("-d --max-depth --maxdepth", "Go at most this many levels below each PATH",
            |o, depth| o.request.max_depth = Some(depth)),
        toggle("--no-ignore", "--ignore", "Search ignored files too",
            |o, on| o.request.no_ignore = on),
        toggle("-. --hidden", "--no-hidden", "Search hidden files (the default; --no-hidden skips them)",
            |o, on| o.request.hidden = on),
        toggle("--binary", "--no-binary", "Search binary files too, and say only that they match",
            |o, on| o.request.binary = if on { BinaryFiles::FirstMatch } else { BinaryFiles::Skip }),
        toggle("-a --text", "--no-text", "Search binary files as text",
            |o, on| o.request.binary = if on { BinaryFiles::Text } else { BinaryFiles::Skip }),
        switch("-u --unrestricted", "Once is --no-ignore, twice adds --hidden, and three times --binary",
            unrestrict),
        switch("--documents",
            "Search the text of PDFs, office files and notebooks, numbered as `fossick read` shows it",
            |o| o.request.documents = Some(fossick::ALL_DOCUMENTS)),
    ]),
    ("What to print", &[
        switch("-l --files-with-matches", "The paths of the files that match",
            |o| o.mode = Mode::FilesWithMatches),
        switch("--files-without-match", "The paths of the files that do not",
            |o| o.mode = Mode::FilesWithoutMatch),
        switch("--files", "The paths of the files that would be searched. It takes no pattern",
            |o| o.mode = Mode::Files),
        switch("-c --count", "How many lines of each file match", |o| o.mode = Mode::Count),
        switch("--count-matches", "How many matches each file has", |o| o.mode = Mode::CountMatches),
        switch("--json", "The lines, as rg's JSON messages", |o| o.mode = Mode::Json),
        switch("--no-json", "", |o| if o.mode == Mode::Json { o.mode = Mode::Lines }),
        switch("--type-list", "The file types", |o| o.mode = Mode::TypeList),
        switch("-q --quiet", "Nothing: stop at the first match", |o| o.is_quiet = true),
        switch("-o --only-matching", "Only the matched text", |o| o.request.only_matching = true),
        value("-r --replace", "TEXT",
            "This in place of each match, with $1 or ${name} for a group. No file is changed",
            |o, text| { o.request.replacement = Some(text.to_owned()); Ok(()) }),
        number("-A --after-context", "Lines after each match", |o, lines| o.after = Some(lines)),
        number("-B --before-context", "Lines before each match", |o, lines| o.before = Some(lines)),
        number("-C --context", "Lines around each match", |o, lines| o.context = lines),
        switch("--show-function",
            "Above the matches in a function or a type, its signature, as git grep does",
            |o| o.request.definitions = true),
        toggle("--no-messages", "--messages", "No message about a file that cannot be searched",
            |o, on| o.silenced.files = on),
        toggle("--no-ignore-messages", "--ignore-messages", "",
            |o, on| o.silenced.ignore_files = on),
    ]),
    ("How to print it", &[
        value("--sort", "KEY", "Ascending by path (the default), modified, accessed or created",
            |o, key| sort(o, key, false)),
        value("--sortr", "KEY", "Descending by one of those", |o, key| sort(o, key, true)),
        switch("--sort-files --no-sort-files", "",
            |o| (o.request.sort, o.request.reverse) = (Sort::Path, false)),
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
    ]),
    // These ask for what fossick does anyway, or tune what it does not have.
    ("", &[
        switch("--no-config --mmap --no-mmap --line-buffered --no-line-buffered --block-buffered \
            --no-block-buffered --crlf --no-crlf --no-require-git --no-follow --no-one-file-system \
            --no-pcre2 --unicode --pcre2-unicode --auto-hybrid-regex --no-auto-hybrid-regex --no-pre \
            --no-search-zip --no-stats --no-include-zero --ignore-files --no-ignore-files \
            --no-ignore-file-case-insensitive", "", |_| {}),
        value("--dfa-size-limit --regex-size-limit", "SIZE", "", size),
        value("--engine", "ENGINE", "", |_, engine| one_of(engine, &["default", "auto"])),
        value("--hyperlink-format", "FORMAT", "", |_, format| one_of(format, &["none", ""])),
    ]),
];

fn unrestrict(options: &mut Options) {
    options.times_unrestricted += 1;
    match options.times_unrestricted {
        1 => options.request.no_ignore = true,
        2 => options.request.hidden = true,
        _ => options.request.binary = BinaryFiles::FirstMatch,
    }
}

fn encoding(options: &mut Options, label: &str) -> Result<(), String> {
    options.request.encoding = match label {
        "none" => return Err("fossick always goes by a file's BOM".into()),
        "auto" => None,
        _ => Some(label.to_owned()),
    };
    Ok(())
}

fn sort(options: &mut Options, key: &str, is_descending: bool) -> Result<(), String> {
    one_of(key, &["path", "modified", "accessed", "created", "none"])?;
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

fn size(_: &mut Options, text: &str) -> Result<(), String> {
    grep_cli::parse_human_readable_size(text).map(drop).map_err(|error| error.to_string())
}

fn one_of(given: &str, choices: &[&str]) -> Result<(), String> {
    if choices.contains(&given) { Ok(()) } else { Err(format!("fossick takes one of {choices:?}")) }
}
