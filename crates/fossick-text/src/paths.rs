//! How paths are spelled on Windows. On other systems, each function here changes nothing.
//!
//! A resolved path there is *verbatim*, as `\\?\C:\Proj` is. The engine keeps all its paths so, because
//! only that form reaches every file. Many programs cannot take it, and models do not write it.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf, Prefix};

/// `path` as other programs take it: `C:\Proj` for `\\?\C:\Proj`. It stays verbatim if Windows would
/// read the short form as another path, as it does one that ends with a dot.
pub fn plain_path(path: &Path) -> Cow<'_, Path> {
    let plain = match (prefix(path), path.to_str()) {
        (Some(Prefix::VerbatimDisk(_)), Some(text)) => PathBuf::from(&text[r"\\?\".len()..]),
        (Some(Prefix::VerbatimUNC(..)), Some(text)) => text.replacen(r"?\UNC\", "", 1).into(),
        _ => return path.into(),
    };
    if std::path::absolute(&plain).is_ok_and(|it| it == plain) { plain.into() } else { path.into() }
}

/// `path` as every message and answer shows it: [plain](plain_path), and with `/` as its separator.
pub fn shown_path(path: &Path) -> Cow<'_, Path> {
    if !cfg!(windows) {
        return path.into();
    }
    let path = plain_path(path);
    match path.to_str() {
        // In a verbatim path, `/` does not separate.
        Some(text) if !prefix(&path).is_some_and(|it| it.is_verbatim()) => {
            PathBuf::from(&*with_slashes(text)).into()
        }
        _ => path,
    }
}

/// The absolute `path`, which has no `..`, in the form of a resolved one: `\\?\C:\Proj` for `c:/Proj`.
pub fn verbatim_path(path: &Path) -> Cow<'_, Path> {
    let start = match prefix(path) {
        Some(Prefix::Disk(letter)) => format!(r"\\?\{}:\", char::from(letter)),
        Some(Prefix::UNC(server, share)) => {
            format!(r"\\?\UNC\{}\{}\", server.display(), share.display())
        }
        _ => return path.into(),
    };
    let mut below = path.components();
    below.next();
    Path::new(&start).join(below).into()
}

/// A glob or a path that was given as text, with `/` as its only separator. On Windows, `\` always
/// separates, so a glob escapes with brackets there.
pub fn with_slashes(text: &str) -> Cow<'_, str> {
    if cfg!(windows) { text.replace('\\', "/").into() } else { text.into() }
}

fn prefix(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_a_path_leads_to_the_others() {
        for (verbatim, plain, shown) in [
            (r"\\?\C:\Proj\a.rs", r"C:\Proj\a.rs", "C:/Proj/a.rs"),
            (r"\\?\C:\", r"C:\", "C:/"),
            (r"\\?\UNC\host\share\a", r"\\host\share\a", "//host/share/a"),
            (r"\\?\C:\Proj\a.", r"\\?\C:\Proj\a.", r"\\?\C:\Proj\a."),
            (r"\\?\C:\Proj\nul", r"\\?\C:\Proj\nul", r"\\?\C:\Proj\nul"),
        ] {
            assert_eq!(plain_path(verbatim.as_ref()).as_os_str(), plain);
            assert_eq!(shown_path(verbatim.as_ref()).as_os_str(), shown);
            assert_eq!(verbatim_path(shown.as_ref()).as_os_str(), verbatim);
        }
    }
}
