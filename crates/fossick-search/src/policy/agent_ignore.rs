//! The ignore files in which users tell coding agents what to keep from models.
//!
//! They are written as `.gitignore` is, but answer another question, so they are kept apart from the
//! other ignore rules: nothing that lifts those, and no `!` rule there, lifts these.

use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Policy, REPOSITORY_NAMES, resolve};
use crate::error::{Error, is_out_of_descriptors};
use crate::limits::{IGNORE_FILE_BYTES, IGNORE_FILES, IGNORE_RULES};
use crate::pattern::glob::{Name, Rules, Verdict, dir_bytes};
use crate::request::AgentIgnore;
use crate::sys::{DirOpener, Kind};

/// The ignore files of coding agents, which [`AgentIgnore`] is about.
pub const AGENT_IGNORE_FILES: [&str; 11] = [
    ".aiexclude",
    ".aiignore",
    ".augmentignore",
    ".claudeignore",
    ".clineignore",
    ".codeiumignore",
    ".cursorignore",
    ".geminiignore",
    ".kilocodeignore",
    ".qwenignore",
    ".rooignore",
];

/// A name that only a wildcard matches, for asking whether the rules hide every entry of a
/// directory.
const ANY_NAME: &[u8] = b"\x01";
/// The longest name that is put in lower case on the stack. Longer names are rare enough to be
/// worth an allocation.
const USUAL_NAME_BYTES: usize = 64;

/// The rules of the agents' ignore files that are in force in one directory. The files are sorted
/// by name, and then nearest first.
#[derive(Clone, Default, Hash)]
pub(crate) struct AgentRules(Option<Arc<[AgentFileRules]>>);

/// The rules of one agent's ignore file.
#[derive(Clone)]
struct AgentFileRules {
    file_name: &'static str,
    /// The file's rules in lower case, since most agents match these files without case.
    rules: Arc<Rules>,
    /// The length of the path of the directory that the rules are relative to.
    base_len: usize,
}

/// Matches the names in one directory against the agents' ignore files.
#[derive(Default)]
pub(crate) struct AgentMatcher {
    rules: AgentRules,
    /// The directory's absolute path, in lower case.
    dir: Vec<u8>,
}

/// What the agents' ignore files in the directories above a path say of that path.
#[derive(Default)]
pub(crate) struct AgentRulesAbove {
    pub(crate) rules: AgentRules,
    /// Whether the rules hide the path, or a directory between it and its root.
    pub(crate) is_hidden: bool,
    pub(crate) unusable_files: Vec<PathBuf>,
}

impl Hash for AgentFileRules {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.file_name, self.rules.fingerprint, self.base_len).hash(hasher);
    }
}

impl AgentFileRules {
    fn matched(&self, dir: &[u8], name: &[u8], is_dir: bool) -> Option<Verdict> {
        self.rules.matched(&dir[self.base_len..], Name::new(name), is_dir)
    }
}

impl AgentRules {
    /// Makes the matcher for the names in `dir`, which is absolute, as [`dir_bytes`] spells it.
    pub(crate) fn for_dir(&self, dir: &[u8]) -> AgentMatcher {
        if self.0.is_none() {
            return AgentMatcher::default();
        }
        AgentMatcher { rules: self.clone(), dir: dir.to_ascii_lowercase() }
    }

    fn layers(&self) -> &[AgentFileRules] {
        self.0.as_deref().unwrap_or_default()
    }

    fn of(layers: Vec<AgentFileRules>) -> Self {
        if layers.is_empty() { Self(None) } else { Self(Some(layers.into())) }
    }

    /// The rules inside a hidden directory that the caller has named. Only the rules that would
    /// hide all that is in it, as `plans/**` does, are dropped.
    fn inside_named(&self, dir: &Path) -> Self {
        let dir = dir_bytes(dir).to_ascii_lowercase();
        let mut layers = self.layers().to_vec();
        for layer in &mut layers {
            if layer.matched(&dir, ANY_NAME, false) == Some(Verdict::Ignore) {
                let dir = &dir[layer.base_len..];
                layer.rules = Arc::new(layer.rules.without_those_that_ignore(dir, ANY_NAME));
            }
        }
        Self::of(layers)
    }
}

impl AgentMatcher {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.rules.0.is_none()
    }

    /// Whether the rules hide the entry `name`. Each agent's files decide by themselves, so a `!`
    /// rule of one agent lifts nothing of another's.
    #[inline]
    pub(crate) fn hides(&self, name: &[u8], is_dir: bool) -> bool {
        let Some(layers) = &self.rules.0 else { return false };
        let mut name = SmallVec::<[u8; USUAL_NAME_BYTES]>::from_slice(name);
        name.make_ascii_lowercase();
        layers.chunk_by(|a, b| a.file_name == b.file_name).any(|layers| {
            let nearest = layers.iter().find_map(|layer| layer.matched(&self.dir, &name, is_dir));
            nearest == Some(Verdict::Ignore)
        })
    }
}

impl Policy {
    /// Adds the agents' files in `dir` to the rules from `above` it. A file that cannot be used
    /// could have named anything, so it hides all of `dir`, and is added to `unusable_files`.
    pub(crate) fn agent_rules_in(
        &self,
        dir: &Path,
        above: &AgentRules,
        kind_of: impl Fn(&str) -> Option<Kind>,
        unusable_files: &mut Vec<PathBuf>,
    ) -> Result<AgentRules, Error> {
        let mut layers = above.layers().to_vec();
        for file_name in AGENT_IGNORE_FILES {
            if kind_of(file_name).is_none_or(|kind| kind == Kind::Dir) {
                continue;
            }
            let in_force: usize = layers.iter().map(|layer| layer.rules.weight).sum();
            let has_room = |rules: &Rules| {
                in_force + rules.weight <= IGNORE_RULES && layers.len() < IGNORE_FILES
            };
            let text = self.agent_file_text(dir, file_name);
            let rules = match text.and_then(|text| self.ignore_and_git_cache.parse_rules(text)) {
                Ok(rules) if has_room(&rules) => rules,
                Err(error) if is_out_of_descriptors(&error) => {
                    return Err(Error::io(Path::new(file_name), &error));
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                _ => {
                    unusable_files.push(dir.join(file_name));
                    Arc::new(Rules::parse("*", IGNORE_RULES).expect("one rule is within the limit"))
                }
            };
            let layer = AgentFileRules {
                file_name,
                rules: rules.for_git(true),
                base_len: dir_bytes(dir).len(),
            };
            layers.insert(layers.partition_point(|other| other.file_name < file_name), layer);
        }
        Ok(AgentRules::of(layers))
    }

    /// Reads an agent's ignore file, and rewrites what that agent adds to the syntax of
    /// `.gitignore`.
    fn agent_file_text(&self, dir: &Path, file_name: &str) -> io::Result<String> {
        // Read as one line, a file whose lines end with CR alone would hide nothing.
        let text = self.read_ignore_or_git_file(&dir.join(file_name))?.replace('\r', "\n");
        match file_name {
            ".aiexclude" if text.trim().is_empty() => Ok("*".to_owned()),
            ".clineignore" => self.with_includes(dir, &text),
            _ => Ok(text),
        }
    }

    /// Replaces each line `!include FILE` with the lines of that file.
    fn with_includes(&self, dir: &Path, text: &str) -> io::Result<String> {
        let (mut whole, mut includes) = (String::new(), 0);
        for line in text.lines() {
            if let Some(file) = line.trim().strip_prefix("!include ") {
                let path = resolve::tidy(&dir.join(file.trim()));
                includes += 1;
                if !self.allows(&path, false) && !path.starts_with(dir) {
                    return Err(io::ErrorKind::PermissionDenied.into());
                }
                if includes > IGNORE_FILES || whole.len() > IGNORE_FILE_BYTES {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                match self.read_undenied(&path) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                    included => whole += &included?,
                }
            } else {
                whole += line;
            }
            whole.push('\n');
        }
        Ok(whole)
    }

    /// Reads the agents' files above the absolute `path`, as far up as its root or, if that lies in
    /// a repository, as far as the top of that.
    pub(crate) fn agent_rules_above(
        &self,
        path: &Path,
        is_dir: bool,
    ) -> Result<AgentRulesAbove, Error> {
        let (mut root, mut start) = (None, path);
        match self.roots.iter().find(|root| path.starts_with(&root.real)) {
            // To allow a path for one call does not lift what its directory says of it.
            Some(it) if it.is_for_one_call => start = it.real.parent().unwrap_or(&it.real),
            Some(it) => (root, start) = (Some(it.real.as_path()), &it.real),
            None => {}
        }
        let is_top = |dir: &&Path| REPOSITORY_NAMES.iter().any(|name| dir.join(name).exists());
        let top = start.ancestors().find(is_top).unwrap_or(start);
        let ancestors: Vec<_> = path.ancestors().take_while(|dir| dir.starts_with(top)).collect();

        let (mut above, mut dirs) = (AgentRulesAbove::default(), DirOpener::default());
        for (height, &[child, dir]) in ancestors.array_windows().enumerate().rev() {
            let names = match self.agent_files_in(&mut dirs, dir) {
                Err(error) if is_out_of_descriptors(&error) => return Err(Error::io(dir, &error)),
                names => names.unwrap_or_default(),
            };
            let kind_of = |name: &str| names.kind_of(name);
            above.rules =
                self.agent_rules_in(dir, &above.rules, kind_of, &mut above.unusable_files)?;
            let name = child.file_name().unwrap_or_default().as_encoded_bytes();
            if above.rules.for_dir(&dir_bytes(dir)).hides(name, height > 0 || is_dir) {
                // The host has named its root, whatever the files above it say.
                above.is_hidden |= root.is_none_or(|root| dir.starts_with(root));
                above.rules = above.rules.inside_named(child);
            }
        }
        Ok(above)
    }

    /// Whether the agents' files name the absolute `path`, or a directory above it.
    pub(super) fn is_agent_ignored(&self, path: &Path, is_dir: bool) -> Result<bool, Error> {
        if self.agent_ignore == AgentIgnore::Off {
            return Ok(false);
        }
        Ok(self.agent_rules_above(path, is_dir)?.is_hidden)
    }

    /// Whether the agents' files are a deny list, and deny the absolute `path`.
    pub(crate) fn is_agent_denied(&self, path: &Path, is_dir: bool) -> Result<bool, Error> {
        Ok(self.agent_ignore == AgentIgnore::Deny && self.is_agent_ignored(path, is_dir)?)
    }

    /// Prepares to match the names in `dir` against the agents' files, if those are a deny list.
    /// `None` if all of `dir` is denied.
    pub(crate) fn agent_denials_in(&self, dir: &Path) -> Result<Option<AgentMatcher>, Error> {
        if self.agent_ignore != AgentIgnore::Deny {
            return Ok(Some(AgentMatcher::default()));
        }
        let mut above = self.agent_rules_above(dir, true)?;
        if above.is_hidden {
            return Ok(None);
        }
        let names = self.agent_files_in(&mut DirOpener::default(), dir).unwrap_or_default();
        let kind_of = |name: &str| names.kind_of(name);
        let rules = self.agent_rules_in(dir, &above.rules, kind_of, &mut above.unusable_files)?;
        Ok(Some(rules.for_dir(&dir_bytes(dir))))
    }
}
