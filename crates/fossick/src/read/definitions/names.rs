//! The ways in which a definition's name is written in code.

use std::path::Path;

use fossick_outline::{Definition, text_on_line};
use fossick_search::{Error, ErrorKind};

/// The most names in one `symbol`. Each is compared with every definition.
const MAX_NAMES: usize = 20;
/// The longest `symbol`: more than any real name, and a bound on the search for near ones.
const MAX_SYMBOL_BYTES: usize = 1000;
/// The prefixes by which a method names its own type, whichever that is.
const RECEIVERS: [&str; 5] = ["self.", "Self.", "this.", "$this.", "cls."];

/// The names in `symbol`. Commas separate them, except inside brackets.
pub(super) fn split(symbol: &str) -> Result<Vec<&str>, Error> {
    let too_large = || {
        let message =
            format!("symbol takes at most {MAX_NAMES} names, in {MAX_SYMBOL_BYTES} bytes");
        Error::new(ErrorKind::InvalidArgument, message)
    };
    if symbol.len() > MAX_SYMBOL_BYTES {
        return Err(too_large());
    }
    let (mut names, mut start) = (Vec::new(), 0);
    let mut closers = Vec::new();
    for (at, c) in symbol.char_indices() {
        let closer = match c {
            '(' => Some(')'),
            '[' => Some(']'),
            '{' => Some('}'),
            '<' if !symbol[..at].trim_end_matches('<').ends_with("operator") => Some('>'),
            _ => None,
        };
        if let Some(closer) = closer.filter(|&it| symbol[at..].contains(it)) {
            closers.push(closer);
        } else if closers.last() == Some(&c) {
            closers.pop();
        } else if c == ',' && closers.is_empty() {
            names.push(symbol[start..at].trim());
            start = at + 1;
        }
    }
    names.push(symbol[start..].trim());
    if names.len() > MAX_NAMES {
        return Err(too_large());
    }
    names.retain(|name| !name.is_empty());
    Ok(names)
}

/// Those of `definitions` that `name` stands for.
pub(super) fn find<'a>(definitions: &'a [Definition], name: &str) -> Vec<&'a Definition> {
    let mut found = fossick_outline::find(definitions, name);
    if found.is_empty() {
        // A type may be written as its variable is, as in `conn.serve`.
        let (dotted, parameters) = (dotted(name), split_parameters(name).1);
        let ending = format!(".{dotted}").to_lowercase();
        found = fossick_outline::find(definitions, bare(&dotted));
        found.retain(|it| format!(".{}", it.qualified).to_lowercase().ends_with(&ending));
        if let (Some(first), false) = (found.first(), parameters.is_empty()) {
            found = fossick_outline::find(definitions, &format!("{}{parameters}", first.qualified));
        }
    }
    if found.is_empty() {
        // It may be copied from a signature, as in `def serve` or `## Usage`.
        found.extend(
            definitions.iter().filter(|it| {
                it.signature.contains(name) && name.contains(&format!(" {}", it.name))
            }),
        );
    }
    found
}

/// Texts of which each definition of `name` has one, on the line of its name.
pub(super) fn texts_to_search(name: &str) -> Vec<String> {
    let mut texts = Vec::from_iter(text_on_line(name).map(str::to_owned));
    // Such as the brackets of `Conn<T>` need not be the definition's own.
    let is_title = split_parameters(name).1.contains(['"', '\'', '`']);
    if !is_title {
        texts.extend(text_on_line(&dotted(name)).map(str::to_owned));
        texts.dedup();
    }
    texts
}

/// The text to quote lines with, if `name` is not defined.
pub(super) fn word(name: &str) -> String {
    texts_to_search(name).pop().unwrap_or_default()
}

/// Whether `name` is that of `definition`, after those of modules that are parts of its `path`, as
/// `mpsc::channel` is for a `channel` in `sync/mpsc/bounded.rs`.
pub(super) fn fits_with_path(name: &str, definition: &Definition, path: &Path) -> bool {
    let name = dotted(name);
    let Some(modules) = name.strip_suffix(&format!(".{}", definition.qualified)) else {
        return false;
    };
    let path = path.to_string_lossy().replace('-', "_");
    let is_in_path = |module: &str| {
        matches!(module, "" | "crate" | "super")
            || path.split(['/', '\\', '.']).any(|part| part.eq_ignore_ascii_case(module))
    };
    modules.split('.').all(is_in_path)
}

/// `name` in one spelling, with dots: `Conn.serve` for `Conn::serve`,
/// `Conn#serve`, `Conn->serve`, `(*Conn).serve`, `Conn<T>::serve` or
/// `Conn.serve(int)`, and `serve` for `self.serve`.
pub(super) fn dotted(name: &str) -> String {
    // A macro's call has a `!`, and Elixir writes the number of parameters after a `/`.
    let name = split_parameters(name).0.trim_end_matches('!');
    let name = match name.split_once('/') {
        Some((name, arity)) if !name.ends_with(' ') && arity.parse::<u8>().is_ok() => name,
        _ => name,
    };
    let name = name.replace("::", ".").replace("->", ".").replace(['#', '\\'], ".");
    let name = RECEIVERS.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(&name);
    let mut dotted = String::new();
    // Of the brackets around a type's arguments, or those of a parametrized test.
    let mut depth = 0_usize;
    for c in name.chars() {
        match c {
            '<' | '[' => depth += 1,
            '>' | ']' if depth > 0 => depth -= 1,
            '(' | '*' | ')' => {}
            _ if depth == 0 => dotted.push(c),
            _ => {}
        }
    }
    dotted
}

/// The last part of a dotted name.
pub(super) fn bare(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}

/// `moor` and `(String, int)`, for `moor(String, int)`. A bracket at the start holds a receiver.
fn split_parameters(name: &str) -> (&str, &str) {
    let opening = name.match_indices('(').map(|(at, _)| at).find(|&at| at > 0);
    match opening {
        Some(at) if name.ends_with(')') => (name[..at].trim_end(), &name[at..]),
        _ => (name, ""),
    }
}
