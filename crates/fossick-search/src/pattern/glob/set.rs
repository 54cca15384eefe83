//! The caller's globs, matched one directory at a time.
//!
//! Each directory carries the positions that its path has reached in the globs. A name is then
//! matched with no path built, and a directory with no position left is never opened.

use std::path::Path;

use super::parse::{GlobPart, GlobPattern};

/// How far a directory's path has matched the globs: the indexes of the glob components that a name
/// in that directory may match.
pub(crate) type Positions = Vec<u32>;

/// All the globs of one call. They tell which directories to open, and which names in those to
/// select.
#[derive(Debug, Default)]
pub(crate) struct Globs {
    /// The components of all the globs, one glob after another.
    steps: Vec<GlobStep>,
    /// The index of the first component of each absolute glob.
    absolute_starts: Vec<u32>,
    /// The index of the first component of each relative glob.
    relative_starts: Vec<u32>,
    /// Some glob has no `!`. Otherwise, every file that is not excluded is selected.
    has_includes: bool,
}

/// One component of one glob.
#[derive(Debug)]
struct GlobStep {
    part: GlobPart,
    /// The component's glob starts with `!`.
    excludes: bool,
    is_last: bool,
    /// The component is the last that the caller wrote. `src/*/` is parsed as `src/*/**/*`, so
    /// there it is the first `*`.
    is_last_written: bool,
    /// The component and all before it are literal, so the caller has spelled out the path that it
    /// matches.
    is_named: bool,
}

impl GlobStep {
    #[inline]
    fn matches(&self, name: &[u8]) -> bool {
        match &self.part {
            GlobPart::AnyDirs => false,
            GlobPart::Name(glob) => glob.matches(name),
        }
    }

    /// Whether the component ends a glob such as `!dir/**`, which leaves nothing in the directory.
    fn excludes_every_name(&self) -> bool {
        let is_star = matches!(&self.part, GlobPart::Name(glob) if glob.written == "*");
        self.excludes && self.is_last && is_star
    }
}

impl Globs {
    /// Joins `globs`, whose bases must be absolute by now.
    pub(crate) fn new(globs: Vec<GlobPattern>) -> Self {
        let mut set = Self::default();
        for mut glob in globs {
            let base = glob.base.take();
            glob.prepend_names(base.iter().flatten(), false);
            let GlobPattern { excludes, parts, ends_with_slash, .. } = glob;
            let starts =
                if base.is_some() { &mut set.absolute_starts } else { &mut set.relative_starts };
            starts.push(set.steps.len() as u32);
            set.has_includes |= !excludes;

            let (count, mut is_named) = (parts.len(), !excludes);
            let written = if ends_with_slash { count - 2 } else { count };
            for (index, part) in parts.into_iter().enumerate() {
                is_named &= matches!(&part, GlobPart::Name(glob) if glob.is_literal());
                let (is_last, is_last_written) = (index + 1 == count, index + 1 == written);
                set.steps.push(GlobStep { part, excludes, is_last, is_last_written, is_named });
            }
        }
        set
    }

    /// The positions of the globs at `dir`, where a walk starts, or `None` if `dir` can hold no
    /// match.
    ///
    /// Relative globs start at `dir`, and at each directory above it that `is_root` too. If the
    /// caller gave `dir` as a path, no absolute glob excludes it as a whole.
    pub(crate) fn start(
        &self,
        dir: &Path,
        is_path: bool,
        is_root: impl Fn(&Path) -> bool,
    ) -> Option<Positions> {
        let mut positions = self.follow(&self.absolute_starts, dir, !is_path)?;
        if !self.relative_starts.is_empty() {
            for base in dir.ancestors().filter(|base| *base == dir || is_root(base)) {
                let below = dir.strip_prefix(base).ok()?;
                if let Some(reached) = self.follow(&self.relative_starts, below, true) {
                    positions.extend(reached);
                }
            }
        }
        if self.can_match(&positions) { Some(positions) } else { None }
    }

    /// The positions of the globs inside the directory `name`, or `None` if it can hold no match.
    pub(crate) fn enter(&self, positions: &[u32], name: &[u8]) -> Option<Positions> {
        self.advance(positions, name, true).filter(|next| self.can_match(next))
    }

    /// Whether the file `name` matches a glob, and none that excludes.
    #[inline]
    pub(crate) fn selects(&self, positions: &[u32], name: &[u8]) -> bool {
        self.selects_by(self.steps_at(positions).filter(|step| step.is_last), name)
    }

    /// Whether the directory `name` itself matches a glob, and none that excludes.
    pub(crate) fn selects_dir(&self, positions: &[u32], name: &[u8]) -> bool {
        self.selects_by(self.steps_at(positions).filter(|step| step.is_last_written), name)
    }

    #[inline]
    fn selects_by<'a>(&self, last_steps: impl Iterator<Item = &'a GlobStep>, name: &[u8]) -> bool {
        let mut is_selected = !self.has_includes;
        for step in last_steps {
            if step.excludes && step.matches(name) {
                return false;
            }
            if !step.excludes && !is_selected {
                is_selected = step.matches(name);
            }
        }
        is_selected
    }

    /// Whether a glob matches `name`, and would not if it had another extension.
    pub(crate) fn selects_by_extension(&self, positions: &[u32], name: &[u8]) -> bool {
        let mut other = name.to_owned();
        let extension = name.iter().rposition(|&byte| byte == b'.').map_or(0, |dot| dot + 1);
        other[extension..].fill(1);
        let mut selecting = self.steps_at(positions).filter(|step| step.is_last && !step.excludes);
        selecting.any(|step| step.matches(name) && !step.matches(&other))
    }

    /// Keeps the `positions` of the globs that spell out `name` before any wildcard, and of those
    /// that exclude. `None` if no glob spells it out.
    pub(crate) fn naming(&self, positions: &[u32], name: &[u8]) -> Option<Positions> {
        let names_it = |step: &GlobStep| step.is_named && step.matches(name);
        if !self.steps_at(positions).any(names_it) {
            return None;
        }
        let mut kept = positions.to_vec();
        kept.retain(|&at| names_it(&self.steps[at as usize]) || self.steps[at as usize].excludes);
        Some(kept)
    }

    fn steps_at<'a>(&'a self, positions: &'a [u32]) -> impl Iterator<Item = &'a GlobStep> {
        positions.iter().map(|&at| &self.steps[at as usize])
    }

    fn can_match(&self, positions: &[u32]) -> bool {
        !self.has_includes || self.steps_at(positions).any(|step| !step.excludes)
    }

    /// The positions that the globs which begin at `starts` reach at the end of `path`.
    fn follow(&self, starts: &[u32], path: &Path, may_exclude: bool) -> Option<Positions> {
        let mut positions = Positions::new();
        for &start in starts {
            self.add_position(start, &mut positions);
        }
        for name in path {
            positions = self.advance(&positions, name.to_string_lossy().as_bytes(), may_exclude)?;
        }
        Some(positions)
    }

    /// Moves `positions` into the directory `name`. `None` if that directory, or all that is in it,
    /// is excluded.
    fn advance(&self, positions: &[u32], name: &[u8], may_exclude: bool) -> Option<Positions> {
        let mut next = Positions::new();
        for (&at, step) in positions.iter().zip(self.steps_at(positions)) {
            if matches!(step.part, GlobPart::AnyDirs) {
                self.add_position(at, &mut next);
            } else if step.matches(name) {
                if !step.is_last {
                    self.add_position(at + 1, &mut next);
                } else if step.excludes && may_exclude {
                    return None;
                }
            }
        }
        if may_exclude && self.steps_at(&next).any(GlobStep::excludes_every_name) {
            return None;
        }
        next.sort_unstable();
        next.dedup();
        Some(next)
    }

    /// Adds `at` to `positions`. A `**` may stand for no directory at all, so the position after
    /// one is added too.
    fn add_position(&self, at: u32, positions: &mut Positions) {
        positions.push(at);
        if matches!(self.steps[at as usize].part, GlobPart::AnyDirs) {
            positions.push(at + 1);
        }
    }
}
