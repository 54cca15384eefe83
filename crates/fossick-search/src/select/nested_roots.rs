//! Roots that lie inside other roots, as `src/gen` does in a search of `src` and `src/gen`.
//!
//! Each file must come once, in the outer root's order. But the inner root was named, so it must be
//! searched even if the outer walk would skip it, or a directory above it. So the outer walk carries
//! the inner roots down, and starts each at its place instead of the entry there.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::PathBuf;

use super::roots::WalkRoot;
use super::{Selected, Selection, WalkTask};

/// The call's other starting points that lie below one directory, sorted, each with its path from
/// there.
#[derive(Default)]
pub(super) struct NestedRoots(VecDeque<(PathBuf, WalkRoot)>);

/// Drops repeats from `roots`, and nests those that lie inside others. The rest keep their order.
pub(super) fn outermost(roots: Vec<WalkRoot>) -> Vec<WalkRoot> {
    let mut by_path: Vec<_> =
        roots.into_iter().map(|root| (root.target.named.clone(), root)).collect();
    by_path.sort_by(|(a, _), (b, _)| a.cmp(b));
    by_path.dedup_by(|(a, _), (b, _)| a == b);
    let mut roots = NestedRoots(by_path.into()).into_outermost();
    roots.sort_by_key(|root| root.order);
    roots
}

impl NestedRoots {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the directory itself is one of the starting points.
    pub(super) fn has_root_here(&self) -> bool {
        self.0.front().is_some_and(|(path, _)| path.as_os_str().is_empty())
    }

    /// Takes out the starting points at or below the entries that sort before `name`.
    pub(super) fn take_before(&mut self, name: &OsStr) -> Self {
        let count = self.0.partition_point(|(path, _)| path.iter().next() < Some(name));
        Self(self.0.drain(..count).collect())
    }

    /// Takes out the starting points at or below the entry `name`. Earlier ones must have been
    /// taken already.
    pub(super) fn take_inside(&mut self, name: &OsStr) -> Self {
        let mut inside = VecDeque::new();
        while let Some((path, root)) = self.0.pop_front_if(|(path, _)| path.starts_with(name)) {
            inside.push_back((path.iter().skip(1).collect(), root));
        }
        Self(inside)
    }

    /// Adds to `selection` a task for each of the starting points, so that their files come at this
    /// place in the answer.
    pub(super) fn start(self, selection: &mut Selection) {
        for root in self.into_outermost() {
            selection.push(Selected::Task(WalkTask::Root(Box::new(root))));
        }
    }

    fn into_outermost(self) -> Vec<WalkRoot> {
        let mut outermost: Vec<(PathBuf, WalkRoot)> = Vec::new();
        for (path, mut root) in self.0 {
            if let Some((outer_path, outer)) = outermost.last_mut()
                && let Ok(below) = path.strip_prefix(outer_path)
            {
                root.order = outer.order;
                outer.nested.0.push_back((below.to_owned(), root));
            } else {
                outermost.push((path, root));
            }
        }
        outermost.into_iter().map(|(_, root)| root).collect()
    }
}
