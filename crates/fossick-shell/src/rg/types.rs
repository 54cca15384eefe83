//! rg's file types, as the flags have changed them.

use std::collections::BTreeMap;

use super::options::TypeChange;
use crate::NotMine;

/// The types that the `ignore` crate has gained since rg 15.2.0.
const NEWER_TYPES: [&str; 7] = ["c3", "ninja", "powershell", "pwsh", "rego", "scheme", "toit"];
/// The globs that it has gained, by type.
const NEWER_GLOBS: [(&str, &[&str]); 3] = [
    ("lock", &[".terraform.lock.hcl", "gradle.lockfile", "pnpm-lock.yaml", "pylock*.toml"]),
    ("msbuild", &["*.slnx"]),
    ("ps", &["*.psc1", "*.psr", "*.psrc", "*.pssc", "*.psxml"]),
];
/// The globs that it has dropped from the type `lisp`.
const OLDER_LISP_GLOBS: [&str; 2] = ["*.sc", "*.scm"];

/// The globs of each file type, by its name.
pub(super) struct Types(BTreeMap<String, Vec<String>>);

impl Types {
    /// The types that `changes` leave. Unless `wants_all`, it has only those that they name, since
    /// copying all would take longer than a small search.
    pub(super) fn new(changes: &[TypeChange], wants_all: bool) -> Result<Self, NotMine> {
        let is_wanted = |name: &str| {
            wants_all
                || changes.iter().any(|change| match change {
                    TypeChange::Select(named) | TypeChange::Negate(named) => {
                        named == name || named == "all"
                    }
                    TypeChange::Add(_) | TypeChange::Clear(_) => true,
                })
        };
        let mut types = BTreeMap::new();
        for (name, globs) in fossick_search::file_type_globs() {
            if is_wanted(name) && !NEWER_TYPES.contains(&name) {
                types.insert(name.to_owned(), as_in_rg(name, globs));
            }
        }
        let mut types = Self(types);
        for change in changes {
            match change {
                TypeChange::Add(definition) => types.add(definition)?,
                TypeChange::Clear(name) => drop(types.0.remove(name)),
                TypeChange::Select(_) | TypeChange::Negate(_) => {}
            }
        }
        Ok(types)
    }

    /// Applies `--type-add`, whose value is `NAME:GLOB` or `NAME:include:TYPE,TYPE`.
    fn add(&mut self, definition: &str) -> Result<(), NotMine> {
        let invalid =
            || NotMine::mistake("invalid definition (format is type:glob, e.g., html:*.html)");
        let (name, globs) = match definition.split(':').collect::<Vec<_>>()[..] {
            [name, glob] if !glob.is_empty() => (name, vec![glob.to_owned()]),
            [name, "include", others] => {
                let others: Option<Vec<_>> =
                    others.split(',').map(|other| self.0.get(other).cloned()).collect();
                (name, others.ok_or_else(invalid)?.concat())
            }
            _ => return Err(invalid()),
        };
        if name.is_empty() || name == "all" || !name.chars().all(char::is_alphanumeric) {
            return Err(invalid());
        }
        self.0.entry(name.to_owned()).or_default().extend(globs);
        Ok(())
    }

    /// The globs that `changes` select, and with `!` those that they leave out, as the engine takes
    /// them. The error is the name of a type that does not exist.
    pub(super) fn chosen_globs<'a>(
        &self,
        changes: &'a [TypeChange],
    ) -> Result<Vec<String>, &'a str> {
        let mut chosen = Vec::new();
        for change in changes {
            let (sign, name) = match change {
                TypeChange::Select(name) => ("", name),
                TypeChange::Negate(name) => ("!", name),
                TypeChange::Add(_) | TypeChange::Clear(_) => continue,
            };
            let globs: Vec<_> = match name.as_str() {
                "all" => self.0.values().flatten().collect(),
                name => self.0.get(name).ok_or(name)?.iter().collect(),
            };
            // The slash keeps a glob's own `!` or `#` from meaning anything.
            chosen.extend(globs.into_iter().map(|glob| format!("{sign}/{glob}")));
        }
        Ok(chosen)
    }

    pub(super) fn list(mut self) -> String {
        self.0.values_mut().for_each(|globs| globs.sort());
        list(self.0.iter().map(|(name, globs)| (name.as_str(), globs.as_slice())))
    }
}

/// What `--type-list` prints.
pub(super) fn list<'a>(types: impl Iterator<Item = (&'a str, &'a [String])>) -> String {
    types.map(|(name, globs)| format!("{name}: {}\n", globs.join(", "))).collect()
}

/// The globs that rg has for the type `name`, for which the `ignore` crate has `globs`.
fn as_in_rg(name: &str, globs: &[String]) -> Vec<String> {
    let mut globs = globs.to_vec();
    if let Some((_, newer)) = NEWER_GLOBS.iter().find(|(changed, _)| *changed == name) {
        globs.retain(|glob| !newer.contains(&glob.as_str()));
    }
    if name == "lisp" {
        globs.extend(OLDER_LISP_GLOBS.map(String::from));
    }
    globs
}
