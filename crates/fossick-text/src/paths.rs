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

/// The absolute `path` in the form of a resolved one: `\\?\C:\Proj` for `c:/Proj`.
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

/// A glob or a path that was given as text, [with slashes](with_slashes), and in Windows's ordinary
/// form: `C:/a` for `\\?\C:\a`, `\\.\C:\a` and a URI's `/C:/a`. The first of `roots` stands for the
/// current directory in `C:a`. Git Bash's `/c/a` is taken as such only if it leads into a root.
pub fn given_path<'a>(text: &'a str, roots: &[&Path]) -> Cow<'a, str> {
    if !cfg!(windows) {
        return text.into();
    }
    let text = with_slashes(text);
    let rest = &text[text.len() - without_prefix(text.as_bytes()).len()..];
    if let Some((drive, below)) = split_drive(rest) {
        let is_on_drive = |root: &&Path| path_below(root, drive.as_ref()).is_some();
        if !below.starts_with('/') && rest == text && roots.first().is_some_and(is_on_drive) {
            return format!("./{below}").into();
        }
        return rest.to_owned().into();
    }
    if text.starts_with("//?/UNC/") {
        return format!("//{rest}").into();
    }
    match from_git_bash(&text) {
        Some(path) if roots.iter().any(|root| path_below(path.as_ref(), root).is_some()) => {
            path.into()
        }
        _ => text,
    }
}

/// The path that `text` would stand for in Git Bash: `c:/a` for `/c/a`.
pub fn from_git_bash(text: &str) -> Option<String> {
    match text.as_bytes() {
        [b'/', letter, b'/', ..] if cfg!(windows) && letter.is_ascii_alphabetic() => {
            Some(format!("{}:{}", char::from(*letter), &text[2..]))
        }
        _ => None,
    }
}

/// The drive that `text` starts with on Windows, such as `C:`, and the rest of `text`.
pub fn split_drive(text: &str) -> Option<(&str, &str)> {
    let has_drive = matches!(text.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    (cfg!(windows) && has_drive).then(|| text.split_at(2))
}

/// An absolute `path` that has `/` as its separator, without its leading `/`, or Windows's `//?/`.
pub fn without_prefix(path: &[u8]) -> &[u8] {
    let prefixes: [&[u8]; 4] = [b"//?/UNC/", b"//?/", b"//./", b"/"];
    prefixes.iter().find_map(|prefix| path.strip_prefix(*prefix)).unwrap_or(path)
}

/// [`Path::strip_prefix`], but on Windows neither case nor the verbatim form makes a difference.
pub fn path_below<'a>(path: &'a Path, start: &Path) -> Option<&'a Path> {
    if !cfg!(windows) {
        return path.strip_prefix(start).ok();
    }
    let folded =
        |part: Component<'_>| given_path(&part.as_os_str().to_string_lossy(), &[]).to_lowercase();
    let mut rest = path.components();
    for part in start.components() {
        if folded(rest.next()?) != folded(part) {
            return None;
        }
    }
    Some(rest.as_path())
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
