//! A caller's glob, parsed into one part for each component of a path.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fossick_text::{given_path, path_below, split_drive};

use super::budget::GlobBudget;
use super::name_glob::NameGlob;
use super::tokens::{GlobToken, as_literal, tokenize};
use super::{braces, foreign_syntax};
use crate::error::{Error, ErrorKind};
use crate::limits::GLOB_BYTES;

/// A glob as a request gives it.
#[derive(Clone, Debug, Hash)]
pub(crate) struct CallerGlob {
    pub(crate) text: String,
    pub(crate) ignores_case: bool,
}

/// A parsed glob. Braces that span directories, as in `{a/b,c}`, make one for each alternative.
#[derive(Debug)]
pub(crate) struct GlobPattern {
    /// The glob as the caller gave it, for error messages.
    pub(crate) written: Arc<str>,
    /// The glob starts with `!`, and so leaves out what it matches.
    pub(crate) excludes: bool,
    /// The glob's `parts` match in any case. Its `base` never does.
    ignores_case: bool,
    /// The literal directory that an absolute glob, or one that starts with `..`, begins at.
    pub(crate) base: Option<PathBuf>,
    pub(super) parts: Vec<GlobPart>,
    /// The glob was written with a `/` at its end, for which `parts` ends with `**` and `*`.
    pub(super) ends_with_slash: bool,
    /// The error of a part that does not parse. Such a part could still be a real name, as
    /// `[user-id]` is, so the error is given only if the glob selects nothing.
    pub(crate) deferred_error: Option<Error>,
}

/// One component of a glob, between two slashes.
#[derive(Debug)]
pub(super) enum GlobPart {
    /// A `**`, which matches any number of directories.
    AnyDirs,
    Name(NameGlob),
}

impl GlobPattern {
    /// Parses `globs`. No character is special in the part of a glob that spells out one of `roots`.
    pub(crate) fn parse_all(globs: &[CallerGlob], roots: &[&Path]) -> Result<Vec<Self>, Error> {
        let (mut patterns, mut budget) = (Vec::new(), GlobBudget::default());
        for CallerGlob { text: glob, ignores_case } in globs {
            if glob.len() > GLOB_BYTES {
                return Err(Error::too_large("a glob", GLOB_BYTES, "bytes"));
            }
            budget.spend_on_expansion(1, glob.len())?;
            let excludes = glob.starts_with('!');
            let body = glob.strip_prefix('!').unwrap_or(glob);
            if body.is_empty() {
                return Err(invalid(glob, "it is empty"));
            }
            let body = given_path(body, roots);
            let sign = if excludes { "!" } else { "" };
            let mut deferred_error = None;
            if let Some(syntax) = foreign_syntax(after_root(&format!("{sign}{body}"), roots)) {
                let error = invalid(glob, &syntax.advice);
                // Beside other globs, or as an exclusion, it would miss its files unnoticed.
                if syntax.is_certain || excludes || globs.len() > 1 {
                    return Err(error);
                }
                deferred_error = Some(error);
            }
            let matches_at_any_depth = !body.trim_end_matches('/').contains('/');
            let spans_dirs = |inside: &str| inside.contains('/') || inside.contains("**");
            let written = Arc::<str>::from(glob.as_str());
            for body in braces::expand(&body, spans_dirs, &mut budget)? {
                let (base, rest) = split_base(&body, roots);
                let mut pattern = Self {
                    written: written.clone(),
                    excludes,
                    ignores_case: *ignores_case,
                    base,
                    parts: Vec::new(),
                    ends_with_slash: false,
                    deferred_error: deferred_error.clone(),
                };
                if matches_at_any_depth && pattern.base.is_none() && !matches!(rest, "." | "./") {
                    pattern.parts.push(GlobPart::AnyDirs);
                }
                pattern.push_parts(glob, rest, &mut budget)?;
                patterns.push(pattern);
            }
        }
        Ok(patterns)
    }

    /// If the glob ignores case, shortens its base to the one of `roots` that it lies in, so that the
    /// names below that root match in any case too.
    pub(crate) fn ignore_case_below(&mut self, roots: &[&Path]) {
        if self.ignores_case
            && let Some(base) = self.base.clone()
            && !base.iter().any(|name| name == "..")
            && let Some(root) = roots.iter().find(|root| base.starts_with(root))
        {
            self.prepend_names(base.iter().skip(root.iter().count()), true);
            self.base = Some(root.to_path_buf());
        }
    }

    /// Takes the `/` that the glob starts with as the searched directory, as an ignore file would.
    pub(crate) fn anchor(&mut self) {
        let base = self.base.take().unwrap_or_default();
        self.prepend_names(base.iter().skip(1), false);
    }

    /// Puts a literal part for each of `names` before the other parts.
    pub(super) fn prepend_names<'a>(
        &mut self,
        names: impl Iterator<Item = &'a OsStr>,
        ignores_case: bool,
    ) {
        self.parts
            .splice(..0, names.map(|name| GlobPart::Name(NameGlob::literal(name, ignores_case))));
    }

    /// Whether the glob leaves out a name at any depth, as `!*.md` does.
    pub(crate) fn excludes_anywhere(&self) -> bool {
        self.excludes && matches!(self.parts.first(), Some(GlobPart::AnyDirs))
    }

    fn push_parts(&mut self, glob: &str, text: &str, budget: &mut GlobBudget) -> Result<(), Error> {
        for written in text.split('/').filter(|part| !matches!(*part, "" | ".")) {
            match written {
                ".." => return Err(invalid(glob, "`..` cannot follow a wildcard")),
                "**" if matches!(self.parts.last(), Some(GlobPart::AnyDirs)) => {}
                "**" => self.parts.push(GlobPart::AnyDirs),
                // `src/**.ts` is `src/**/*.ts`.
                _ if written.starts_with("**") => {
                    self.push_parts(
                        glob,
                        &format!("**/*{}", written.trim_start_matches('*')),
                        budget,
                    )?;
                }
                _ => self.push_name(glob, written, budget)?,
            }
        }
        // `dir/` and `dir/**` both stand for everything in `dir`.
        let is_dir = matches!(text.rsplit('/').next(), Some("" | "."));
        if is_dir && !matches!(self.parts.last(), Some(GlobPart::AnyDirs)) {
            self.ends_with_slash = !self.parts.is_empty();
            self.parts.push(GlobPart::AnyDirs);
        }
        if matches!(self.parts.last(), Some(GlobPart::AnyDirs)) {
            self.push_name(glob, "*", budget)?;
        }
        Ok(())
    }

    fn push_name(
        &mut self,
        glob: &str,
        written: &str,
        budget: &mut GlobBudget,
    ) -> Result<(), Error> {
        let alternatives = braces::expand(written, |_| true, budget)?;
        let parse = |text: &String| parse_component(text);
        let wildcards = alternatives.iter().map(parse).collect::<Option<Vec<_>>>();
        // In `[id].*`, the brackets could be part of a name.
        let bracketed = alternatives
            .iter()
            .filter(|it| it.contains('[') && it.contains(']') && !it.contains('\\'));
        let as_names: Vec<_> = bracketed.filter_map(|it| parse(&it.replace('[', r"\["))).collect();
        if wildcards.is_none() {
            let why = if cfg!(windows) {
                "a `[` or `{` is not closed, or a range is backwards; `\\` separates directories \
                 here, so write `[[]` or `[{]` for the character itself"
            } else {
                "a `[` or `{` is not closed, a range is backwards, or a `\\` escapes nothing; \
                 write `\\[` or `\\{` for the character itself"
            };
            let error = invalid(glob, why);
            if written.contains('*') && as_names.is_empty() {
                return Err(error);
            }
            self.deferred_error = Some(error);
        }
        let mut wildcards = wildcards.unwrap_or_default();
        wildcards.extend(as_names);
        self.parts.push(GlobPart::Name(NameGlob::new(
            written,
            wildcards,
            self.ignores_case,
            budget,
        )?));
        Ok(())
    }
}

/// The tokens of one component of a glob. `None` if it does not parse, or has a brace left in it.
fn parse_component(text: &str) -> Option<Vec<GlobToken>> {
    if braces::has_brace(text) { None } else { tokenize(text) }
}

fn invalid(glob: &str, why: &str) -> Error {
    Error::new(ErrorKind::InvalidPattern, format!("invalid glob {glob:?}: {why}"))
}

/// The part of `glob` after the one of `roots` that it starts with, or else all of `glob`.
pub(crate) fn after_root<'a>(glob: &'a str, roots: &[&Path]) -> &'a str {
    let body = glob.strip_prefix('!').unwrap_or(glob);
    let below = |root: &&Path| path_below(body.as_ref(), root)?.to_str();
    roots.iter().find_map(below).unwrap_or(glob)
}

/// Splits a glob that is absolute, or climbs with `..`, into its literal directory and the rest.
fn split_base<'a>(glob: &'a str, roots: &[&Path]) -> (Option<PathBuf>, &'a str) {
    // `C:/` is a drive's root. `C:` alone is wherever that drive was last, so it is no base.
    let is_absolute = split_drive(glob).map_or(glob, |(_, below)| below).starts_with('/');
    if !is_absolute && !glob.split('/').any(|part| part == "..") {
        return (None, glob);
    }
    let (mut base, mut rest) = (String::new(), glob);
    loop {
        let (part, after) = match rest.split_once('/') {
            Some(split) => split,
            None if rest == ".." => ("..", ""),
            None => break,
        };
        if roots.iter().any(|root| path_below(root, [&base, part].concat().as_ref()).is_some()) {
            base.push_str(part);
        } else if let Some(literal) = parse_component(part).and_then(|it| as_literal(&it)) {
            base.push_str(&literal);
        } else {
            break;
        }
        base.push('/');
        rest = after;
    }
    (Some(base.into()), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(glob: &str) -> (Option<String>, String) {
        let glob = given_path(glob, &[]);
        let (base, rest) = split_base(&glob, &[Path::new("/w/[x]")]);
        (base.map(|base| base.display().to_string()), rest.to_owned())
    }

    #[test]
    fn a_glob_that_leaves_its_directory_is_split_at_the_first_wildcard() {
        for (glob, is_windows, base, rest) in [
            ("/a/b/**/*.c", false, Some("/a/b/"), "**/*.c"),
            ("/a/b/c.txt", false, Some("/a/b/"), "c.txt"),
            ("/*.c", false, Some("/"), "*.c"),
            (r"/a/\[b\]/*.c", false, Some("/a/[b]/"), "*.c"),
            ("/w/[x]/[y]/*.c", false, Some("/w/[x]/"), "[y]/*.c"),
            ("../a/*.c", false, Some("../a/"), "*.c"),
            ("a/*.c", false, None, "a/*.c"),
            ("C:/*.c", true, Some("C:/"), "*.c"),
            (r"C:\src\**\*.c", true, Some("C:/src/"), "**/*.c"),
            (r"\\host\share\*.c", true, Some("//host/share/"), "*.c"),
            (r"\\?\C:\src/a/*.c", true, Some("C:/src/a/"), "*.c"),
            ("C:*.c", true, None, "C:*.c"),
            ("C:/*.c", false, None, "C:/*.c"),
        ] {
            if is_windows == cfg!(windows) {
                assert_eq!(split(glob), (base.map(Into::into), rest.into()), "{glob}");
            }
        }
    }
}
