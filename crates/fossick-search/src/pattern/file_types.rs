//! File types: ripgrep's, and extensions such as `.tsx`.

use std::sync::LazyLock;

use ignore::types::{FileTypeDef, Types, TypesBuilder};

use crate::error::{Error, ErrorKind};
use crate::limits::{FILE_TYPE_BYTES, FILE_TYPES_PER_CALL};

/// The definitions of ripgrep's file types. A call's builder gets only those that it names, since
/// adding all would take longer than a small search.
static FILE_TYPES: LazyLock<Vec<FileTypeDef>> =
    LazyLock::new(|| TypesBuilder::new().add_defaults().definitions());

/// Names of languages, each with the file type or the extension that ripgrep knows it by.
const LANGUAGES: [(&str, &str); 21] = [
    ("assembly", "asm"),
    ("bash", "sh"),
    ("c#", "cs"),
    ("c++", "cpp"),
    ("cplusplus", "cpp"),
    ("dockerfile", "docker"),
    ("f#", "fsharp"),
    ("golang", "go"),
    ("javascript", "js"),
    ("javascriptreact", ".jsx"),
    ("latex", "tex"),
    ("makefile", "make"),
    ("node", "js"),
    ("objective-c", "objc"),
    ("powershell", "ps"),
    ("pwsh", "ps"),
    ("shell", "sh"),
    ("shellscript", "sh"),
    ("terraform", "tf"),
    ("text", "txt"),
    ("typescriptreact", ".tsx"),
];

/// The entry of [`Grep::types`](crate::Grep::types) for `name`, which may be one of ripgrep's file
/// types, the name of a language, or an extension. Without its dot, an extension must be well known.
///
/// ```
/// use fossick_search::file_type_named;
///
/// assert_eq!(file_type_named("JavaScript").unwrap(), "js");
/// assert_eq!(file_type_named("tsx").unwrap(), ".tsx");
/// assert_eq!(file_type_named("pyton"), None);
/// ```
pub fn file_type_named(name: &str) -> Option<String> {
    let bare = name.trim_start_matches('*');
    if bare.starts_with('.') {
        return Some(bare.to_owned());
    }
    let name = name.to_lowercase();
    if name == "all" || FILE_TYPES.iter().any(|definition| definition.name() == name) {
        return Some(name);
    }
    if let Some((_, file_type)) = LANGUAGES.iter().find(|(language, _)| *language == name) {
        return Some((*file_type).to_owned());
    }
    let glob = format!("*.{name}");
    let is_known = FILE_TYPES.iter().any(|definition| definition.globs().contains(&glob));
    if is_known { Some(format!(".{name}")) } else { None }
}

/// Each of ripgrep's file types with its globs, by name.
pub fn file_type_globs() -> impl Iterator<Item = (&'static str, &'static [String])> {
    FILE_TYPES.iter().map(|definition| (definition.name(), definition.globs()))
}

/// A matcher for files of a `wanted` type and of no `unwanted` one, or `None` if no type is named.
pub(crate) fn file_types(wanted: &[String], unwanted: &[String]) -> Result<Option<Types>, Error> {
    if wanted.is_empty() && unwanted.is_empty() {
        return Ok(None);
    }
    if wanted.len() + unwanted.len() > FILE_TYPES_PER_CALL {
        return Err(Error::too_large("the list of file types", FILE_TYPES_PER_CALL, "types"));
    }
    if wanted.iter().chain(unwanted).any(|name| name.len() > FILE_TYPE_BYTES) {
        return Err(Error::too_large("a file type", FILE_TYPE_BYTES, "bytes"));
    }
    let mut builder = TypesBuilder::new();
    let is_named = |name: &str| wanted.iter().chain(unwanted).any(|it| it == name || it == "all");
    for definition in FILE_TYPES.iter().filter(|definition| is_named(definition.name())) {
        for glob in definition.globs() {
            // It refuses only a name with punctuation, which is then reported as unknown.
            let _ = builder.add(definition.name(), glob);
        }
    }
    for (index, given) in wanted.iter().chain(unwanted).enumerate() {
        let mut name = given.clone();
        if given.starts_with('.') {
            name = format!("extension{index}");
            let _ = builder.add(&name, &format!("*{given}"));
        }
        if index < wanted.len() {
            builder.select(&name);
        } else {
            builder.negate(&name);
        }
    }
    let message = match builder.build() {
        Ok(types) => return Ok(Some(types)),
        Err(ignore::Error::UnrecognizedFileType(name)) => unknown_type(&name),
        Err(error) => error.to_string(),
    };
    Err(Error::new(ErrorKind::InvalidArgument, message))
}

/// The error message for an unknown file type. Most often `name` is an extension, so the message
/// offers the types that have it.
fn unknown_type(name: &str) -> String {
    let glob = format!("*.{}", name.trim_start_matches(['*', '.']).to_lowercase());
    let mut message = format!("unknown file type {name:?}; use ");
    for definition in FILE_TYPES.iter() {
        if definition.globs().contains(&glob) || definition.name().eq_ignore_ascii_case(name) {
            message += &format!("the type {:?}, or ", definition.name());
        }
    }
    message + &format!("a glob such as {glob:?}")
}
