//! What a walk keeps from models, besides the names of secret files: whatever the agents' ignore
//! files name, and the files that links with secret names lead to.
//!
//! A directory that has such a file or link always gets a task of its own, which reads it afresh. So
//! the tree keeps nothing of them, and no sum covers them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dir::PendingDir;
use super::roots::{RootKind, WalkRoot};
use super::{Scope, Selection};
use crate::error::{Error, is_out_of_descriptors};
use crate::exec::Stop;
use crate::policy::{AGENT_IGNORE_FILES, AgentRules, Policy, Target, is_secret_file, secret_links};
use crate::request::AgentIgnore;
use crate::result::SkipReason;
use crate::sys::{DirOpener, Listing};

/// What is hidden from models in a directory, which its subdirectories inherit.
#[derive(Clone, Default, Hash)]
pub(super) struct Hiding {
    pub(super) agent_rules: AgentRules,
    pub(super) secret_files: SecretFiles,
}

/// Files that are secret whatever their names, by the real paths of their directories.
#[derive(Clone, Default, Hash)]
pub(super) struct SecretFiles(Option<Arc<BTreeMap<PathBuf, BTreeSet<OsString>>>>);

impl SecretFiles {
    #[inline]
    pub(super) fn in_dir(&self, dir: &Path) -> Option<&BTreeSet<OsString>> {
        self.0.as_ref()?.get(dir)
    }

    fn contains(&self, file: &Path) -> bool {
        let (Some(dir), Some(name)) = (file.parent(), file.file_name()) else { return false };
        self.in_dir(dir).is_some_and(|names| names.contains(name))
    }

    fn add(&mut self, file: &Path) {
        if let (Some(dir), Some(name)) = (file.parent(), file.file_name()) {
            let dirs = Arc::make_mut(self.0.get_or_insert_default());
            dirs.entry(dir.to_owned()).or_default().insert(name.to_owned());
        }
    }
}

/// Works out what is hidden from models in each directory of one call's walk.
pub(super) struct Hider {
    policy: Arc<Policy>,
    stop: Arc<Stop>,
    /// How the paths that the agents' ignore files name are counted. `None` if they are selected.
    agent_skip_reason: Option<SkipReason>,
    skips_secrets: bool,
    /// The secret files that are known before the walk begins.
    pub(super) secret_files: SecretFiles,
    /// The directories where the walk starts. Empty unless secret files are skipped.
    searched_dirs: Vec<Target>,
}

impl Hider {
    pub(super) fn new(
        policy: &Arc<Policy>,
        scope: &Scope,
        roots: &[WalkRoot],
        stop: &Arc<Stop>,
    ) -> Result<Self, Error> {
        let agent_skip_reason = match policy.agent_ignore {
            AgentIgnore::Deny => Some(SkipReason::Denied),
            AgentIgnore::Skip if scope.skips_agent_ignored => Some(SkipReason::AgentIgnored),
            AgentIgnore::Skip | AgentIgnore::Off => None,
        };
        let mut hider = Self {
            policy: policy.clone(),
            stop: stop.clone(),
            agent_skip_reason,
            skips_secrets: scope.skips_secrets,
            secret_files: SecretFiles::default(),
            searched_dirs: Vec::new(),
        };
        if scope.skips_secrets {
            hider.find_secret_files(&scope.secret_files, roots)?;
        }
        Ok(hider)
    }

    /// Whether what the agents' ignore files name is denied, and not only skipped.
    #[inline]
    pub(super) fn denies_agent_ignored(&self) -> bool {
        self.agent_skip_reason == Some(SkipReason::Denied)
    }

    /// Finds the secret files that are known before the walk: the `named` ones, and those that the
    /// links in the directories above `roots` lead to.
    fn find_secret_files(&mut self, named: &[PathBuf], roots: &[WalkRoot]) -> Result<(), Error> {
        let policy = &self.policy;
        for file in named {
            if let Ok(target) = policy.resolve(file) {
                self.secret_files.add(&target.real);
            }
        }
        let mut above = BTreeSet::new();
        for WalkRoot { target, .. } in roots.iter().filter(|root| root.target.is_dir()) {
            self.searched_dirs.push(target.clone());
            for path in [&target.real, &target.named] {
                let dirs = path.ancestors().skip(1);
                above.extend(dirs.take_while(|dir| policy.root_of(dir).is_some()));
            }
        }
        let mut dirs = DirOpener::default();
        for dir in above {
            let links = match policy.secret_links_in(&mut dirs, dir, &self.stop) {
                Err(error) if is_out_of_descriptors(&error) => return Err(Error::io(dir, &error)),
                links => links.unwrap_or_default(),
            };
            for link in links {
                self.stop.check()?;
                if let Some(file) = linked_file(&dir.join(link)) {
                    self.secret_files.add(&file);
                }
            }
        }
        self.stop.check()
    }

    /// What the directories above hide in `target`, where a walk starts, or `None` if `target` is
    /// itself hidden. Naming a path lifts what hides it, but a glob does not, however exactly it
    /// spells the name out.
    pub(super) fn hiding_above(
        &self,
        target: &Target,
        kind: RootKind,
        secret_files: SecretFiles,
        selection: &mut Selection,
    ) -> Result<Option<Hiding>, Error> {
        let mut hiding = Hiding { secret_files, ..Hiding::default() };
        if kind == RootKind::Path && !target.is_dir() {
            return Ok(Some(hiding));
        }
        if let Some(reason) = self.agent_skip_reason {
            let above = self.policy.agent_rules_above(&target.real, target.is_dir())?;
            for file in &above.unusable_files {
                selection.add_unusable_file(&self.policy, file);
            }
            if above.is_hidden && kind == RootKind::Glob {
                selection.skip(reason, PathBuf::new);
                return Ok(None);
            }
            hiding.agent_rules = above.rules;
        }
        if self.skips_secrets
            && !target.is_dir()
            && (is_secret_file(&target.named)
                || is_secret_file(&target.real)
                || hiding.secret_files.contains(&target.real))
        {
            selection.skip(SkipReason::Secret, || target.shown.clone());
            return Ok(None);
        }
        Ok(Some(hiding))
    }

    /// Whether a directory has an agent's ignore file or a link with a secret name, which take
    /// system calls to read.
    #[inline]
    pub(super) fn adds_hiding(&self, dir: &Path, listing: &Listing) -> bool {
        self.reads_agent_file_in(listing)
            || (self.skips_secrets && secret_links(dir, listing).next().is_some())
    }

    fn reads_agent_file_in(&self, listing: &Listing) -> bool {
        self.agent_skip_reason.is_some()
            && listing.dotted().any(|(_, name)| AGENT_IGNORE_FILES.iter().any(|it| name == *it))
    }

    /// Adds to what `dir` hides the rules of its agent ignore files, such as `.cursorignore`, and
    /// the targets of its links with secret names, such as `.env`.
    pub(super) fn add_hiding(
        &self,
        dir: &mut PendingDir,
        listing: &Listing,
        selection: &mut Selection,
    ) -> Result<(), Error> {
        let policy = &self.policy;
        let (path, hiding) = (&dir.location.real, &mut dir.inherited.hiding);
        if self.reads_agent_file_in(listing) {
            let kind_of = |name: &str| Some(listing.kind(listing.find(name.as_ref())?));
            let mut unusable = Vec::new();
            hiding.agent_rules =
                policy.agent_rules_in(path, &hiding.agent_rules, kind_of, &mut unusable)?;
            for file in &unusable {
                selection.add_unusable_file(policy, file);
            }
        }
        if !self.skips_secrets {
            return Ok(());
        }
        for link in secret_links(path, listing) {
            self.stop.check()?;
            let Some(file) = linked_file(&path.join(link)) else { continue };
            if hiding.secret_files.contains(&file) {
                continue;
            }
            hiding.secret_files.add(&file);
            // Other tasks walk the other directories, and may have done so already.
            let is_elsewhere = !file.starts_with(path) || !dir.nested_roots.is_empty();
            if !is_elsewhere || policy.resolve(&file).is_err() {
                continue;
            }
            for searched in &self.searched_dirs {
                if let Ok(rest) = file.strip_prefix(&searched.real) {
                    selection.counts().skipped().add_missed_secret(searched.shown.join(rest));
                }
            }
        }
        Ok(())
    }
}

/// The file that `link` leads to, unless its own name already makes it secret.
fn linked_file(link: &Path) -> Option<PathBuf> {
    let target = link.canonicalize().ok()?;
    if target.is_file() && !is_secret_file(&target) { Some(target) } else { None }
}
