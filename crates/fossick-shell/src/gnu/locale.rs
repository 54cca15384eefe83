//! The locale that GNU grep would run in, as glibc finds it. It decides what a character is.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::NotMine;

/// Where glibc keeps its locales.
const LOCALE_DIR: &str = "/usr/lib/locale";
/// The variables that can each name a locale. If one names a missing locale, none is used.
const CATEGORIES: [&str; 12] = [
    "LC_CTYPE",
    "LC_COLLATE",
    "LC_MESSAGES",
    "LC_NUMERIC",
    "LC_TIME",
    "LC_MONETARY",
    "LC_PAPER",
    "LC_NAME",
    "LC_ADDRESS",
    "LC_TELEPHONE",
    "LC_MEASUREMENT",
    "LC_IDENTIFICATION",
];

/// What a search needs to know of a locale.
#[derive(Clone, Copy)]
pub(super) struct Locale {
    /// Text is UTF-8. Otherwise each byte is a character, and only ASCII has letters.
    pub(super) is_utf8: bool,
    /// A range such as `[a-z]` goes by the characters' numbers, and not by a dictionary's order.
    pub(super) orders_by_number: bool,
}

impl Locale {
    const C: Self = Self { is_utf8: false, orders_by_number: true };

    /// Refuses a locale in which grep would speak another language, or read another encoding.
    pub(super) fn from_environment() -> Result<Self, NotMine> {
        let variable = |name: &str| env::var(name).ok().filter(|value| !value.is_empty());
        let names = CATEGORIES.map(|category| {
            ["LC_ALL", category, "LANG"].into_iter().find_map(variable).unwrap_or_default()
        });
        let mut others: Vec<_> = names.iter().filter(|name| !is_c(name)).collect();
        others.dedup();
        if others.is_empty() {
            return Ok(Self::C);
        }
        let refusal = NotMine::new("this locale is not supported");
        // Without glibc's files, as with musl, there is no telling what the real program does.
        if variable("LOCPATH").is_some() || !Path::new(LOCALE_DIR).is_dir() {
            return Err(refusal);
        }
        for name in others {
            if !is_installed(&normalized(name).ok_or_else(|| refusal.clone())?) {
                return Ok(Self::C);
            }
        }
        let [characters, order, messages, ..] = &names;
        let is_plain = |name: &str| is_c(name) || name.starts_with("C.");
        let is_english = |name: &str| is_plain(name) || name.starts_with("en");
        let is_translated =
            !is_c(messages) && variable("LANGUAGE").is_some_and(|list| !is_english(&list));
        if !is_english(characters) || !is_english(messages) || is_translated {
            return Err(refusal);
        }
        Ok(Self { is_utf8: !is_c(characters), orders_by_number: is_plain(order) })
    }
}

fn is_c(name: &str) -> bool {
    matches!(name, "" | "C" | "POSIX")
}

/// A locale's name as glibc stores it. `None` unless its encoding is UTF-8.
fn normalized(name: &str) -> Option<String> {
    let (place, encoding) = name.split_once('.')?;
    let is_utf8 = encoding.eq_ignore_ascii_case("utf-8") || encoding.eq_ignore_ascii_case("utf8");
    if is_utf8 && !place.contains('/') { Some(format!("{place}.utf8")) } else { None }
}

fn is_installed(name: &str) -> bool {
    let as_written = name.replace(".utf8", ".UTF-8");
    [name, &as_written].iter().any(|name| Path::new(LOCALE_DIR).join(name).is_dir())
        || names_in_archive()
            .is_ok_and(|names| names.split(|&byte| byte == 0).any(|it| it == name.as_bytes()))
}

/// The names of the locales in glibc's archive, each with a NUL after it. The archive starts with
/// numbers of four bytes, of which the sixth and the seventh say where the names are.
fn names_in_archive() -> io::Result<Vec<u8>> {
    const MAX_NAMES_BYTES: u64 = 1 << 20;
    let mut archive = File::open(Path::new(LOCALE_DIR).join("locale-archive"))?;
    let mut header = [[0; 4]; 7];
    archive.read_exact(header.as_flattened_mut())?;
    let [.., offset, length] = header.map(|number| u64::from(u32::from_ne_bytes(number)));
    archive.seek(SeekFrom::Start(offset))?;
    let mut names = Vec::new();
    archive.take(length.min(MAX_NAMES_BYTES)).read_to_end(&mut names)?;
    Ok(names)
}
