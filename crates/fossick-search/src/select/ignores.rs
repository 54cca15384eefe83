//! The ignore rules in force in a directory, in ripgrep's order of precedence.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::sync::{Arc, OnceLock};

use crate::git::Repository;
use crate::limits::{IGNORE_FILES, IGNORE_RULES};
use crate::pattern::glob::{IGNORE_FILE_NAMES, Name, Rules, Verdict};
use crate::request::IgnoreSources;
use crate::sys::Kind;
use crate::tree::ListedDir;

/// The largest directory for which the tree remembers whether any entry is ignored. To match all
/// the names of a larger one at once would hold a worker for too long.
const MAX_ENTRIES_TO_MEMOIZE: usize = 8192;

/// The kinds of file that ignore rules come from, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum RulesOrigin {
    RgIgnore,
    Ignore,
    GitIgnore,
    InfoExclude,
    ExcludesFile,
}

/// The ignore files that any directory can have.
pub(super) const IGNORE_FILES_BY_SOURCE: [(&str, RulesOrigin); 3] = {
    let [rgignore, ignore, gitignore] = IGNORE_FILE_NAMES;
    [
        (rgignore, RulesOrigin::RgIgnore),
        (ignore, RulesOrigin::Ignore),
        (gitignore, RulesOrigin::GitIgnore),
    ]
};

/// What the ignore rules say of one entry of a directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ignoring {
    Kept,
    /// Git's rules ignore the entry, unless git tracks it.
    UnlessTracked,
    Ignored,
}

/// All the ignore rules in force in one directory: its own, and those from above it.
#[derive(Clone, Default)]
pub(super) struct Ignores {
    /// The rules of each ignore file: the strongest kind first, and within a kind the nearest
    /// first.
    layers: Vec<IgnoreLayer>,
    pub(super) in_repository: bool,
    /// The nearest git repository, and the length of its work tree's path.
    pub(super) repository: Option<(Arc<Repository>, usize)>,
    /// Git's rules ignore this directory, which is walked only for the tracked files in it.
    only_tracked: bool,
    /// In an emulation, how it reads the files. Otherwise git's are read as git does.
    emulation: Option<IgnoreSources>,
    /// A hash of the other fields, made when it is first needed and dropped when they change.
    fingerprint: OnceLock<u64>,
}

/// The rules of one ignore file, with where they apply.
#[derive(Clone)]
struct IgnoreLayer {
    rules: Arc<Rules>,
    source: RulesOrigin,
    /// The length of the path of the directory that the rules are relative to.
    base_len: usize,
    /// The path from the rules' own directory to the link that the walk has followed since, if it
    /// has. `base_len` is then that of the link's target.
    link: Option<Arc<[u8]>>,
    /// The rules are in lower case, and a path is put in lower case before it is matched.
    ignores_case: bool,
}

impl RulesOrigin {
    fn is_git(self) -> bool {
        self >= Self::GitIgnore
    }
}

impl IgnoreLayer {
    #[inline]
    fn matched(&self, dir: &[u8], name: Name<'_>, is_dir: bool) -> Option<Verdict> {
        let mut dir = &dir[self.base_len..];
        let through_link;
        if let Some(link) = &self.link {
            through_link = [link, dir].concat();
            dir = &through_link;
        }
        if self.ignores_case {
            let name = name.bytes.to_ascii_lowercase();
            return self.rules.matched(&dir.to_ascii_lowercase(), Name::new(&name), is_dir);
        }
        self.rules.matched(dir, name, is_dir)
    }
}

impl Ignores {
    pub(super) fn new(emulation: Option<IgnoreSources>) -> Self {
        Self { emulation, ..Self::default() }
    }

    /// What the strongest rule that matches says of the entry `name` in `dir`, whatever git tracks.
    #[inline]
    pub(super) fn verdict(&self, dir: &[u8], name: Name<'_>, is_dir: bool) -> Option<Verdict> {
        self.layers.iter().find_map(|layer| layer.matched(dir, name, is_dir))
    }

    /// The rules for the directory that `link` leads to, whose own path has `target_len` bytes. They
    /// go on matching paths by way of the link.
    pub(super) fn through_link(&self, link: &[u8], target_len: usize) -> Self {
        let mut ignores = Self { fingerprint: OnceLock::new(), ..self.clone() };
        for layer in &mut ignores.layers {
            let earlier = layer.link.as_deref().unwrap_or_default();
            layer.link = Some([earlier, &link[layer.base_len..]].concat().into());
            layer.base_len = target_len;
        }
        ignores
    }

    /// What the rules say of the entry `name` in `dir`, an absolute path as
    /// [`dir_bytes`](crate::pattern::glob::dir_bytes) spells it.
    #[inline]
    pub(super) fn matched(&self, dir: &[u8], name: &[u8], is_dir: bool) -> Ignoring {
        let default = if self.only_tracked { Ignoring::UnlessTracked } else { Ignoring::Kept };
        if self.layers.is_empty() {
            return default;
        }
        let name = Name::new(name);
        for layer in &self.layers {
            match layer.matched(dir, name, is_dir) {
                Some(Verdict::Ignore) if layer.source.is_git() => return Ignoring::UnlessTracked,
                Some(Verdict::Ignore) => return Ignoring::Ignored,
                Some(Verdict::Keep) => break,
                None => {}
            }
        }
        default
    }

    /// A hash of all that decides what these rules ignore, but for the files that the repository
    /// tracks.
    pub(super) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| self.hash())
    }

    fn hash(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for IgnoreLayer { rules, source, base_len, link, ignores_case } in &self.layers {
            (rules.fingerprint, source, base_len, link, ignores_case).hash(&mut hasher);
        }
        let repository = self.repository.as_ref().map(|(it, len)| (it.settings.ignores_case, len));
        (self.in_repository, repository, self.only_tracked).hash(&mut hasher);
        hasher.finish()
    }

    /// Whether any entry of `dir` could be ignored. Most directories have none, and the tree
    /// remembers that for as long as the rules stay the same.
    pub(super) fn may_ignore_any(&self, dir: &ListedDir, path: &[u8]) -> bool {
        let listing = &dir.listing;
        let Some(validated) = &dir.validated else { return true };
        if self.only_tracked || listing.len() > MAX_ENTRIES_TO_MEMOIZE {
            return true;
        }
        validated.has_ignored(self.fingerprint(), || {
            (0..listing.len()).any(|at| {
                let (name, is_dir) = (listing.name(at), listing.kind(at) == Kind::Dir);
                self.matched(path, name.as_encoded_bytes(), is_dir) != Ignoring::Kept
            })
        })
    }

    /// Adds the `rules` of an ignore file, whose directory's path has `base_len` bytes. Fails past
    /// the limits on rules.
    pub(super) fn add(
        &mut self,
        rules: Arc<Rules>,
        source: RulesOrigin,
        base_len: usize,
    ) -> io::Result<()> {
        let in_force: usize = self.layers.iter().map(|layer| layer.rules.weight).sum();
        if in_force + rules.weight > IGNORE_RULES || self.layers.len() >= IGNORE_FILES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        if rules.weight > 0 {
            let (rules, ignores_case) = match self.emulation {
                Some(sources) if sources.any_case => (Arc::new(rules.in_lower_case()), true),
                None if source.is_git() => {
                    let ignores_case =
                        self.repository.as_ref().is_some_and(|(it, _)| it.settings.ignores_case);
                    (rules.for_git(ignores_case), ignores_case)
                }
                _ => (rules, false),
            };
            let at = self.layers.partition_point(|layer| layer.source < source);
            self.fingerprint.take();
            self.layers
                .insert(at, IgnoreLayer { rules, source, base_len, link: None, ignores_case });
        }
        Ok(())
    }

    /// Drops git's rules from above, since they stop at the top of a repository.
    pub(super) fn start_repository(&mut self) {
        self.layers.retain(|layer| !layer.source.is_git());
        (self.in_repository, self.repository, self.only_tracked) = (true, None, false);
        self.fingerprint.take();
    }

    /// Records the nearest git repository, the path of whose work tree has `base_len` bytes.
    pub(super) fn set_repository(&mut self, repository: Repository, base_len: usize) {
        self.repository = Some((Arc::new(repository), base_len));
        self.fingerprint.take();
    }

    /// The rules inside a directory that git ignores, but that holds tracked files.
    pub(super) fn for_tracked_only(self: &Arc<Self>) -> Arc<Self> {
        Arc::new(Self { only_tracked: true, fingerprint: OnceLock::new(), ..Self::clone(self) })
    }

    /// Drops every rule, for a path that the caller named although it is ignored.
    pub(super) fn clear(&mut self) {
        self.layers.clear();
        self.only_tracked = false;
        self.fingerprint.take();
    }
}
