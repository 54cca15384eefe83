//! Expands `${NAME}` and its relatives.
//!
//! A variable that has no value is an error. As an empty string it could lift a restriction:
//! `${PROJECT}/` would be the whole disk.

use std::collections::BTreeMap;
use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

/// Where editors keep a project's file of servers.
const PROJECT_DIRECTORIES: [&str; 3] = [".vscode", ".cursor", ".roo"];

pub(super) struct Variables {
    workspace: PathBuf,
    /// An entry's own variables, which come before those that we inherited.
    own: BTreeMap<String, Option<String>>,
}

impl Variables {
    /// For the file at the absolute path `file`.
    pub(super) fn new(file: &Path, root: &Path) -> Self {
        let mut workspace = root;
        if let Some(directory) = file.parent()
            && PROJECT_DIRECTORIES.iter().any(|name| directory.ends_with(name))
            && let Some(project) = directory.parent()
            && !fossick::is_too_broad_for_root(project)
        {
            workspace = project;
        }
        Self { workspace: workspace.into(), own: BTreeMap::new() }
    }

    /// A copy that also knows an entry's `own` variables.
    pub(super) fn with(&self, own: &BTreeMap<String, Option<String>>) -> Self {
        Self { workspace: self.workspace.clone(), own: own.clone() }
    }

    /// A relative path is relative to the workspace.
    pub(super) fn resolve(&self, path: &str) -> PathBuf {
        self.workspace.join(path)
    }

    /// Expands the variables in `text`. An error is worded to follow the name of its key.
    pub(super) fn expand(&self, text: &str) -> Result<String, String> {
        // Only some hosts expand `$NAME`, and in a script it is the shell's.
        let is_script = text.contains(char::is_whitespace) && !text.starts_with('$');
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            if let Some(braced) = after.strip_prefix('{') {
                let (reference, after) = braced.split_once('}').ok_or("has `${` without `}`")?;
                expanded.push_str(&self.braced(reference)?);
                rest = after;
                continue;
            }
            let name = leading_name(after);
            if !is_script && let Some(value) = self.get(name) {
                expanded.push_str(&value);
                rest = &after[name.len()..];
            } else if !is_script && expanded.is_empty() && is_upper_case(name) {
                // Not named, since it could be a password that starts with `$`.
                return Err("starts with a variable that is not set".into());
            } else {
                expanded.push('$');
                rest = after;
            }
        }
        Ok(expanded + rest)
    }

    /// The value of `${reference}`.
    fn braced(&self, reference: &str) -> Result<String, String> {
        let path = match reference {
            "/" | "pathSeparator" => return Ok(MAIN_SEPARATOR_STR.into()),
            "userHome" => env::home_dir(),
            "workspaceFolder" | "workspaceRoot" => self.project().map(PathBuf::from),
            "workspaceFolderBasename" => {
                self.project().and_then(Path::file_name).map(PathBuf::from)
            }
            _ => return self.environment_variable(reference),
        };
        match path.as_deref().and_then(Path::to_str) {
            Some(path) => Ok(path.into()),
            None => Err(format!("needs `${{{reference}}}`, which is not known here")),
        }
    }

    fn environment_variable(&self, reference: &str) -> Result<String, String> {
        if reference.starts_with("input:") {
            return Err("needs `${input:…}`, which only the host can ask for".into());
        }
        let reference = reference.strip_prefix("env:").unwrap_or(reference);
        let name = leading_name(reference);
        let default = reference[name.len()..].strip_prefix(":-");
        match (self.get(name), default) {
            (Some(value), None) if name == reference => Ok(value),
            (None, None) if name == reference => Err(format!("needs `{name}`, which is not set")),
            (Some(value), Some(default)) if !value.is_empty() && !default.contains('{') => {
                Ok(value)
            }
            (_, Some(default)) if !default.contains('{') => self.expand(default),
            _ => Err("has a kind of `${…}` that fossick cannot expand".into()),
        }
    }

    fn get(&self, name: &str) -> Option<String> {
        match self.own.get(name) {
            Some(value) => value.clone(),
            // Shells set `_`, and `$_` is likelier to be part of a password.
            None if name.is_empty() || name == "_" => None,
            None => env::var(name).ok(),
        }
    }

    /// Some hosts start us in `/` or the home directory, which is not a project.
    fn project(&self) -> Option<&Path> {
        if fossick::is_too_broad_for_root(&self.workspace) { None } else { Some(&self.workspace) }
    }
}

fn leading_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

fn is_upper_case(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase()) && name == name.to_uppercase()
}
