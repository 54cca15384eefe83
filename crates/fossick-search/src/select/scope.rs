//! The part of a request that says which files it covers.

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use ignore::types::Types;

use crate::error::{Error, ErrorKind};
use crate::limits::SURVEYED_ENTRIES;
use crate::pattern::file_types;
use crate::pattern::glob::{CallerGlob, GlobPattern};
use crate::policy::{Policy, Target};
use crate::request::{DocumentKind, Documents, FileRules, Glob, Grep, Ignored};

/// The part of a request that says which files it covers. The default is every file under the root
/// that is not ignored.
#[derive(Clone, Debug, Default, Hash)]
pub(crate) struct Scope {
    pub(super) paths: Vec<PathBuf>,
    /// The directory that `paths` are relative to, if that is not the root.
    pub(super) work_dir: Option<PathBuf>,
    /// Another program's rules, which take the place of the globs, the types and git's view of the
    /// ignore files.
    pub(super) emulation: Option<FileRules>,
    globs: Vec<CallerGlob>,
    /// An absolute glob starts a walk of its own, as in a glob call, and does not only narrow the
    /// `paths`.
    pub(super) globs_set_roots: bool,
    /// The directories that match the globs are listed in the report.
    pub(super) reports_dirs: bool,
    /// The walk fails if its directories hold more entries than this.
    pub(super) max_entries: Option<usize>,
    pub(super) max_depth: Option<usize>,
    types: Vec<String>,
    types_not: Vec<String>,
    pub(super) on_ignored: OnIgnored,
    pub(super) skips_hidden: bool,
    pub(super) skips_secrets: bool,
    pub(super) secret_files: Vec<PathBuf>,
    pub(super) skips_agent_ignored: bool,
    pub(super) skips_worktrees: bool,
    pub(super) documents: Option<Documents>,
    /// The walk lists one directory: each entry is selected as if it were a file, even if it is
    /// ignored, and none is entered.
    pub(super) selects_entries: bool,
    /// The walk selects nothing from directories, and looks for what git has not checked out.
    pub(super) finds_not_checked_out: bool,
}

/// What a walk does with the files that ignore rules name.
#[derive(Clone, Copy, Debug, Default, Hash, PartialEq, Eq)]
pub(super) enum OnIgnored {
    #[default]
    Skip,
    /// Select ignored files, and mark them as ignored.
    Mark,
    /// Select and mark ignored files, and walk ignored directories after all the others.
    MarkAndDefer,
    /// Read no ignore rules, so that no file counts as ignored.
    Disregard,
}

impl Scope {
    pub(crate) fn of_grep(request: &Grep) -> Self {
        if let Some(emulation) = &request.emulation {
            let ignores = emulation.files.ignores;
            let reads_rules = ignores.dot || ignores.git;
            return Self {
                paths: request.paths.clone(),
                work_dir: request.work_dir.clone(),
                emulation: Some(emulation.files.clone()),
                max_depth: request.max_depth,
                skips_hidden: !request.hidden,
                on_ignored: if reads_rules { OnIgnored::Skip } else { OnIgnored::Disregard },
                ..Self::default()
            };
        }
        let mut globs = caller_globs(&request.globs, false);
        globs.extend(caller_globs(&request.globs_any_case, true));
        Self {
            paths: request.paths.clone(),
            work_dir: request.work_dir.clone(),
            globs,
            max_depth: request.max_depth,
            skips_hidden: !request.hidden,
            types: request.types.clone(),
            types_not: request.types_not.clone(),
            on_ignored: if request.no_ignore { OnIgnored::Disregard } else { OnIgnored::Skip },
            skips_secrets: request.skip_secrets,
            secret_files: request.secret_files.clone(),
            skips_agent_ignored: request.skip_agent_ignored,
            skips_worktrees: request.skip_worktrees,
            documents: request.documents,
            ..Self::default()
        }
    }

    pub(crate) fn of_glob(request: &Glob) -> Self {
        Self {
            paths: vec![request.path.clone()],
            globs: caller_globs(&request.patterns, request.ignore_case),
            globs_set_roots: true,
            reports_dirs: request.directories,
            max_entries: request.max_entries,
            on_ignored: match request.ignored {
                Ignored::Last => OnIgnored::MarkAndDefer,
                Ignored::Mixed => OnIgnored::Mark,
                Ignored::Skip => OnIgnored::Skip,
            },
            skips_hidden: !request.hidden,
            skips_agent_ignored: request.skip_agent_ignored,
            skips_worktrees: request.skip_worktrees,
            ..Self::default()
        }
    }

    pub(crate) fn of_entries(dir: &Path, skips_agent_ignored: bool) -> Self {
        let paths = vec![dir.to_owned()];
        Self { paths, selects_entries: true, skips_agent_ignored, ..Self::default() }
    }

    /// The scope of a stored index: every file that is neither ignored nor secret.
    pub(crate) fn without_secrets() -> Self {
        Self { skips_secrets: true, ..Self::default() }
    }

    /// Turns the scope into that of a walk which finds what git has not checked out there.
    pub(crate) fn for_not_checked_out(self) -> Self {
        Self {
            finds_not_checked_out: true,
            // A walk finds its repository along with the ignore rules.
            on_ignored: OnIgnored::Skip,
            max_entries: Some(SURVEYED_ENTRIES),
            reports_dirs: false,
            skips_secrets: false,
            skips_worktrees: true,
            selects_entries: false,
            ..self
        }
    }

    pub(crate) fn is_filtered(&self) -> bool {
        if let Some(FileRules { globs, globs_any_case, type_globs, .. }) = &self.emulation {
            return !globs.is_empty() || !globs_any_case.is_empty() || !type_globs.is_empty();
        }
        !self.globs.is_empty() || !self.types.is_empty() || !self.types_not.is_empty()
    }

    /// Resolves one of the scope's paths.
    pub(super) fn resolve(&self, policy: &Policy, path: &Path) -> Result<Target, Error> {
        let Some(dir) = &self.work_dir else { return policy.resolve(path) };
        Ok(Target { shown: path.to_owned(), ..policy.resolve_exactly(&dir.join(path))? })
    }

    /// Fails unless an engine with this `policy` selects just what one in the scope's own directory
    /// would, and stays inside its root. The caller's globs depend on the root in several ways.
    #[cfg(target_os = "linux")]
    pub(crate) fn check_is_for_root(&self, policy: &Policy) -> Result<(), Error> {
        let mut is_for_root =
            self.globs.is_empty() || self.work_dir.as_deref() == Some(policy.root());
        let here = [PathBuf::new()];
        for path in if self.paths.is_empty() { &here[..] } else { &self.paths } {
            is_for_root &= self.resolve(policy, path)?.real.starts_with(policy.root());
        }
        if !is_for_root {
            return Err(Error::new(ErrorKind::InvalidArgument, "the request is for another root"));
        }
        Ok(())
    }

    /// Whether the walk lists a directory that is `depth` levels below its root.
    pub(super) fn lists_at(&self, depth: usize) -> bool {
        self.max_depth.is_none_or(|most| depth < most)
    }

    /// The kind of document that a file called `name` is, if the request searches documents.
    #[inline]
    pub(super) fn document_kind(&self, name: &OsStr) -> Option<DocumentKind> {
        self.documents?.extractor.kind_of(name.as_ref())
    }

    /// A hash of all in the scope that decides what becomes of an entry.
    pub(super) fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        if self.globs.is_empty() {
            // Only globs are relative to the paths.
            Self { paths: Vec::new(), ..self.clone() }.hash(&mut hasher);
        } else {
            self.hash(&mut hasher);
        }
        hasher.finish()
    }

    pub(super) fn check_has_globs(&self) -> Result<(), Error> {
        if self.globs_set_roots && self.globs.is_empty() {
            return Err(Error::new(ErrorKind::InvalidArgument, "there is no pattern"));
        }
        Ok(())
    }

    pub(super) fn parse_globs(&self, policy: &Policy) -> Result<Vec<GlobPattern>, Error> {
        let roots = policy.root_spellings();
        let mut globs = GlobPattern::parse_all(&self.globs, &roots)?;
        // A directory where a walk starts is opened by its path, so its case must be right.
        if !self.globs_set_roots {
            for glob in &mut globs {
                glob.ignore_case_below(&roots);
            }
        }
        Ok(globs)
    }

    /// The matcher of file types, or `None` if the request names none.
    pub(super) fn file_types(&self) -> Result<Option<Types>, Error> {
        file_types(&self.types, &self.types_not)
    }
}

fn caller_globs(texts: &[String], ignores_case: bool) -> Vec<CallerGlob> {
    texts.iter().map(|text| CallerGlob { text: text.clone(), ignores_case }).collect()
}
