//! The caller's globs, followed one directory at a time.
//!
//! Each directory carries the positions that its path has reached in the globs. A name is then
//! matched with no path built, and a directory that no position survives is never opened.

use std::ffi::OsStr;
use std::path::Path;

use super::parse::{Part, Pattern};

/// Indices into the selector's steps.
pub(crate) type Positions = Vec<u32>;

#[derive(Debug, Default)]
pub(crate) struct Selector {
    /// The parts of all the globs, one glob after another.
    steps: Vec<Step>,
    /// Where each glob starts, and whether it is absolute.
    starts: Vec<(u32, bool)>,
    has_includes: bool,
}

#[derive(Debug)]
struct Step {
    part: Part,
    excludes: bool,
    is_last: bool,
    /// This part and all before it are literal, so the caller has named what it matches.
    is_named: bool,
}

impl Step {
    #[inline]
    fn matches(&self, name: &[u8]) -> bool {
        match &self.part {
            Part::AnyDirs => false,
            Part::Name { written, wildcards, .. } => {
                wildcards.iter().any(|it| it.matches(name)) || written.as_bytes() == name
            }
        }
    }
}

impl Selector {
    /// The bases of `patterns` must be absolute by now.
    pub(crate) fn new(patterns: Vec<Pattern>) -> Self {
        let mut selector = Self::default();
        for Pattern { excludes, base, parts, .. } in patterns {
            let spell = |name: &OsStr| Part::literal(name.to_string_lossy().into_owned());
            let mut all: Vec<_> = base.iter().flatten().map(spell).collect();
            all.extend(parts);
            selector.starts.push((selector.steps.len() as u32, base.is_some()));
            selector.has_includes |= !excludes;
            let (count, mut is_named) = (all.len(), !excludes);
            for (index, part) in all.into_iter().enumerate() {
                is_named &= matches!(part, Part::Name { is_literal: true, .. });
                selector.steps.push(Step { part, excludes, is_last: index + 1 == count, is_named });
            }
        }
        selector
    }

    /// The positions at the directory where a walk starts, or `None` if it can hold no match.
    /// Relative globs start there, and at each directory above it that `is_named` too. If the
    /// caller named the start, no absolute glob leaves it out whole.
    pub(crate) fn start(
        &self,
        dir: &Path,
        is_path: bool,
        is_named: impl Fn(&Path) -> bool,
    ) -> Option<Positions> {
        let (mut absolute, mut relative) = (Positions::new(), Positions::new());
        for &(start, is_absolute) in &self.starts {
            self.reach(start, if is_absolute { &mut absolute } else { &mut relative });
        }
        let follow = |from: &Positions, path: &Path, may_exclude| {
            path.iter().try_fold(from.clone(), |at, name| {
                self.advance(&at, name.to_string_lossy().as_bytes(), may_exclude)
            })
        };
        let mut positions = follow(&absolute, dir, !is_path)?;
        for start in
            dir.ancestors().filter(|it| !relative.is_empty() && (*it == dir || is_named(it)))
        {
            positions
                .extend(follow(&relative, dir.strip_prefix(start).ok()?, true).unwrap_or_default());
        }
        self.can_match(&positions).then_some(positions)
    }

    /// The positions inside the directory `name`, or `None` if it can hold no match.
    pub(crate) fn enter(&self, positions: &[u32], name: &[u8]) -> Option<Positions> {
        self.advance(positions, name, true).filter(|next| self.can_match(next))
    }

    #[inline]
    pub(crate) fn selects(&self, positions: &[u32], name: &[u8]) -> bool {
        let mut selected = !self.has_includes;
        for step in self.at(positions).filter(|step| step.is_last) {
            if (step.excludes || !selected) && step.matches(name) {
                if step.excludes {
                    return false;
                }
                selected = true;
            }
        }
        selected
    }

    /// Whether a glob matches `name`, and would not if it had another extension.
    pub(crate) fn selects_by_extension(&self, positions: &[u32], name: &[u8]) -> bool {
        let mut other = name.to_owned();
        let extension = name.iter().rposition(|&byte| byte == b'.').map_or(0, |dot| dot + 1);
        other[extension..].fill(1);
        let mut selecting = self.at(positions).filter(|step| step.is_last && !step.excludes);
        selecting.any(|step| step.matches(name) && !step.matches(&other))
    }

    /// The positions at which a glob's literal prefix spells out `name`, with those that exclude.
    /// `None` if no glob names it.
    pub(crate) fn naming(&self, positions: &[u32], name: &[u8]) -> Option<Positions> {
        let names = |step: &Step| step.is_named && step.matches(name);
        let is_kept =
            |&at: &u32| names(&self.steps[at as usize]) || self.steps[at as usize].excludes;
        self.at(positions).any(names).then(|| positions.iter().copied().filter(is_kept).collect())
    }

    fn at<'a>(&'a self, positions: &'a [u32]) -> impl Iterator<Item = &'a Step> {
        positions.iter().map(|&at| &self.steps[at as usize])
    }

    fn can_match(&self, positions: &[u32]) -> bool {
        !self.has_includes || self.at(positions).any(|step| !step.excludes)
    }

    /// `None` if the directory `name`, or all that is in it, is excluded.
    fn advance(&self, positions: &[u32], name: &[u8], may_exclude: bool) -> Option<Positions> {
        let mut next = Positions::new();
        for (&at, step) in positions.iter().zip(self.at(positions)) {
            match step.part {
                Part::AnyDirs => self.reach(at, &mut next),
                _ if !step.matches(name) => {}
                _ if !step.is_last => self.reach(at + 1, &mut next),
                _ if step.excludes && may_exclude => return None,
                _ => {}
            }
        }
        next.sort_unstable();
        next.dedup();
        let excludes_all = |step: &Step| {
            step.excludes
                && step.is_last
                && matches!(&step.part, Part::Name { written, .. } if written == "*")
        };
        let is_excluded = may_exclude && self.at(&next).any(excludes_all);
        (!is_excluded).then_some(next)
    }

    /// Adds a position, and the one after it if `**` may stand for no directory at all.
    fn reach(&self, at: u32, positions: &mut Positions) {
        positions.push(at);
        if matches!(self.steps[at as usize].part, Part::AnyDirs) {
            positions.push(at + 1);
        }
    }
}
