//! The rules by which an [emulation](crate::Emulation) chooses files, compiled for one call.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Selection;
use super::dir::DirFilter;
use crate::error::{Error, ErrorKind};
use crate::limits::{EXPANDED_GLOB_BYTES, IGNORE_RULES};
use crate::pattern::glob::{Name, Rules, Verdict, dir_bytes, path_from_bytes};
use crate::policy::{Policy, read_rules_text};
use crate::request::FileRules;
use crate::result::Failure;

/// The globs, types and ignore files that an emulation brings to every directory.
pub(super) struct EmulatedRules {
    globs: Selector,
    globs_any_case: Gitignore,
    types: Selector,
    global_ignores: Option<Rules>,
    /// The rules of the ignore files that the request names, strongest first.
    named_ignores: Vec<Rules>,
    git_anywhere: bool,
    skips_hidden: bool,
    /// The directory that the command runs in, as globs see it.
    work_dir: Vec<u8>,
    pub(super) max_file_size: Option<u64>,
    pub(super) follows_links: bool,
    pub(super) checks_dirs_for_loops: bool,
    /// What is wrong with the named ignore files.
    failures: Vec<Failure>,
}

/// Globs that are written as ignore rules are, but mean the opposite: a plain one selects, and one
/// with `!` leaves out. One that does not parse is passed over.
struct Selector {
    rules: Rules,
    /// Some glob selects, so a file that matches none is left out.
    has_selecting_glob: bool,
}

impl EmulatedRules {
    pub(super) fn new(
        policy: &Policy,
        rules: &FileRules,
        work_dir: &Path,
        skips_hidden: bool,
    ) -> Result<Self, Error> {
        let mut globs = Selector::new(&rules.globs)?;
        let globs_any_case = compile_any_case(&rules.globs_any_case)
            .map_err(|error| Error::new(ErrorKind::InvalidArgument, error.to_string()))?;
        globs.has_selecting_glob |= globs_any_case.num_ignores() > 0;

        let mut failures = Vec::new();
        let mut named_ignores = Vec::new();
        for path in &rules.ignore_files {
            let rules = read_named_rules(policy, &work_dir.join(path))?;
            failures
                .extend(rules.errors().map(|error| Failure::NamedIgnoreFile(path.clone(), error)));
            named_ignores.insert(0, rules);
        }
        let mut global_ignores = None;
        if let Some(path) = &rules.global_ignore_file
            && let Ok(text) = policy.read_ignore_or_git_file(&work_dir.join(path))
        {
            global_ignores = Rules::parse(&text, IGNORE_RULES);
            if rules.ignores.any_case {
                let message = "a global ignore file that matches in any case is not supported";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
        }
        Ok(Self {
            globs,
            globs_any_case,
            types: Selector::new(&rules.type_globs)?,
            global_ignores,
            named_ignores,
            git_anywhere: rules.ignores.git_anywhere,
            skips_hidden,
            work_dir: dir_bytes(work_dir),
            max_file_size: rules.max_file_size,
            follows_links: rules.follows_links,
            checks_dirs_for_loops: rules.checks_dirs_for_loops,
            failures,
        })
    }

    /// A hash of the ignore files that were read, which can change while the request stays the same.
    pub(super) fn fingerprints(&self) -> Vec<u64> {
        self.global_ignores.iter().chain(&self.named_ignores).map(|it| it.fingerprint).collect()
    }

    pub(super) fn report_failures(&self, selection: &mut Selection) {
        for failure in &self.failures {
            selection.counts().skipped().add_failure(failure.clone());
        }
    }

    /// The path of a directory as these rules see it: as results spell it, but without `./` or the
    /// command's own directory at its start.
    pub(super) fn dir_as_written(&self, shown: &Path) -> Vec<u8> {
        if shown.as_os_str().is_empty() {
            return Vec::new();
        }
        let bytes = dir_bytes(shown);
        // rg takes off `./` in two places.
        let starts = [&b"././"[..], b"./", &self.work_dir];
        let rest = starts.into_iter().find_map(|start| bytes.strip_prefix(start));
        rest.unwrap_or(&bytes).to_vec()
    }

    /// Whether the entry `name` of the directory `parent` is searched, or gone into.
    #[inline]
    pub(super) fn selects(&self, parent: &DirFilter, name: &[u8], is_dir: bool) -> bool {
        let (dir, name) = (&parent.path_as_written[..], Name::new(name));
        if !self.globs_any_case.is_empty() {
            let path = [dir, name.bytes].concat();
            let matched = self.globs_any_case.matched(path_from_bytes(&path), is_dir);
            if !matched.is_none() {
                return matched.is_ignore();
            }
        }
        if let Some(is_selected) = self.globs.selects(dir, name, is_dir) {
            return is_selected;
        }
        let is_hidden = self.skips_hidden && name.bytes.starts_with(b".");
        let is_of_type = if is_dir { None } else { self.types.selects(b"", name, false) };
        if is_of_type == Some(false) {
            return false;
        }
        match self.ignore_verdict(parent, name, is_dir, is_hidden) {
            Some(verdict) => verdict == Verdict::Keep,
            None => !is_hidden || is_of_type == Some(true),
        }
    }

    /// What the strongest ignore rule that matches an entry says.
    #[inline]
    fn ignore_verdict(
        &self,
        parent: &DirFilter,
        name: Name<'_>,
        is_dir: bool,
        is_hidden: bool,
    ) -> Option<Verdict> {
        let ignores = &parent.rules.ignores;
        let applies_global = ignores.in_repository || self.git_anywhere;
        let global = self.global_ignores.iter().filter(|_| applies_global);
        let mut weaker = global.chain(&self.named_ignores);
        let weaker = weaker.find_map(|rules| rules.matched(&parent.path_as_written, name, is_dir));
        // The directories' own rules matter only if one ignores the entry, or could bring it back.
        if parent.may_have_ignored || is_hidden || weaker.is_some() || self.follows_links {
            return ignores.verdict(&parent.path_bytes, name, is_dir).or(weaker);
        }
        None
    }
}

impl Selector {
    fn new(globs: &[String]) -> Result<Self, Error> {
        let lines: Vec<_> = globs.iter().map(|glob| without_trailing_space(glob)).collect();
        let text = lines.join("\n");
        if text.len() > EXPANDED_GLOB_BYTES {
            return Err(Error::too_large("the text of the globs", EXPANDED_GLOB_BYTES, "bytes"));
        }
        let rules = Rules::parse(&text, IGNORE_RULES);
        let rules = rules.ok_or_else(|| Error::too_large("the globs", IGNORE_RULES, "rules"))?;
        let selects = |line: &&str| !line.is_empty() && !line.starts_with(['!', '#']);
        Ok(Self { rules, has_selecting_glob: lines.iter().any(selects) })
    }

    /// Whether the globs select the entry `name` of `dir`. `None` if they leave that to other rules.
    #[inline]
    fn selects(&self, dir: &[u8], name: Name<'_>, is_dir: bool) -> Option<bool> {
        match self.rules.matched(dir, name, is_dir) {
            Some(verdict) => Some(verdict == Verdict::Ignore),
            None if self.has_selecting_glob && !is_dir => Some(false),
            None => None,
        }
    }
}

fn without_trailing_space(glob: &str) -> &str {
    if glob.ends_with("\\ ") { glob } else { glob.trim_end() }
}

fn compile_any_case(globs: &[String]) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(true)?;
    for glob in globs {
        builder.add_line(None, glob)?;
    }
    builder.build()
}

/// Reads an ignore file that the request names, if the policy allows that.
fn read_named_rules(policy: &Policy, path: &Path) -> Result<Rules, Error> {
    let real = policy.resolve_exactly(path)?.real;
    let text = policy.open_regular(&real).and_then(read_rules_text);
    let text = text.map_err(|error| Error::io(path, &error))?;
    Rules::parse(&text, IGNORE_RULES)
        .ok_or_else(|| Error::too_large("an ignore file", IGNORE_RULES, "rules"))
}
