//! Deciding the fate of each entry in a directory, and cutting them into tasks.
//!
//! Its only system calls are stats on a local file system, and the first read of git's index.

use std::ffi::OsStr;
use std::sync::Arc;

use super::batch::{Batch, Fate};
use super::dir::{Dir, Place, Sifting};
use super::ignore_files::Tracking;
use super::ignores::Ignoring;
use super::plan::{Origin, Start};
use super::{OnIgnored, Task, Visitor, Walk};
use crate::cancel::Halt;
use crate::limits::{DEPTH, PATH_BYTES};
use crate::run::{Key, Output, Piece, Turn};
use crate::sys::Kind;
use crate::{DocumentKind, SkipReason, Skipped};

/// Not searched unless they are named, and not counted as skipped.
const VERSION_CONTROL: [&str; 7] = [".git", ".hg", ".svn", ".jj", ".bzr", ".sl", ".pijul"];
/// Entries for one task, so that a huge directory neither holds a worker nor fills the agenda.
const ENTRIES_PER_TASK: usize = 512;
/// Enough files to make a task's own cost vanish, and few enough to share out a small directory.
const FILES_PER_BATCH: usize = 64;

/// How many files' filters are fetched from memory together.
const PREFETCHED: usize = 64;

/// Gathers neighbouring entries into pieces. Those that need no work become a result at once.
struct Cutter<'a, 't, V: Visitor> {
    turn: &'a mut Turn<'t, V>,
    open: Option<(Key, Open<V::Item>)>,
    entries_left: usize,
}

enum Open<I> {
    Settled(Output<I>),
    Batch(Batch, usize),
}

impl<V: Visitor> Cutter<'_, '_, V> {
    #[inline]
    fn push(&mut self, dir: &Arc<Dir>, index: usize, fate: Fate) {
        let is_work = fate.needs_work();
        match &mut self.open {
            Some((_, Open::Settled(output))) if !is_work => fate.record(dir, index, output),
            Some((_, Open::Batch(batch, files))) if *files < FILES_PER_BATCH => {
                batch.push(index, fate);
                *files += usize::from(is_work);
            }
            _ => {
                self.close();
                let open = match is_work {
                    true => Open::Batch(Batch::new(dir.clone()), 0),
                    false => Open::Settled(Output::default()),
                };
                self.open = Some((dir.key(index), open));
                self.push(dir, index, fate);
            }
        }
    }

    #[inline]
    fn item(&mut self, dir: &Dir, index: usize, item: V::Item) {
        self.close_batch();
        let settled = || (dir.key(index), Open::Settled(Output::default()));
        if let (_, Open::Settled(output)) = self.open.get_or_insert_with(settled) {
            output.push(item, 0);
        }
    }

    fn report(&mut self, dir: &Dir, index: usize, skipped: Skipped) {
        self.close();
        let mut output = Output::default();
        output.tally().skipped = skipped;
        self.open = Some((dir.key(index), Open::Settled(output)));
    }

    fn task(&mut self, key: Key, task: Task<V>) {
        self.close();
        self.turn.pieces.push((key, Piece::Task(task)));
    }

    /// A batch holds the files of one directory.
    fn close_batch(&mut self) {
        if matches!(self.open, Some((_, Open::Batch(..)))) {
            self.close();
        }
    }

    fn close(&mut self) {
        self.turn.pieces.extend(self.open.take().map(|(key, open)| match open {
            Open::Settled(output) => (key, Piece::Done(output)),
            Open::Batch(batch, _) => (key, Piece::Task(Task::Files(batch))),
        }));
    }
}

impl<V: Visitor> Walk<V> {
    /// `from` is where an earlier task left off, if one did.
    pub(super) fn sift(
        &self,
        sifting: &Sifting,
        from: Option<usize>,
        turn: &mut Turn<'_, V>,
    ) -> Result<(), Halt> {
        let dir = &sifting.dir;
        let mut cutter = Cutter { turn, open: None, entries_left: ENTRIES_PER_TASK };
        if dir.is_one_file {
            let is_file = dir.listing.kind(0) == Kind::File;
            cutter.push(
                dir,
                0,
                if is_file { Fate::Visit } else { Fate::Skip(SkipReason::Special) },
            );
        } else {
            self.sift_into(sifting, from, &mut cutter)?;
        }
        cutter.close();
        Ok(())
    }

    fn sift_into(
        &self,
        sifting: &Sifting,
        from: Option<usize>,
        cutter: &mut Cutter<'_, '_, V>,
    ) -> Result<(), Halt> {
        let dir = &sifting.dir;
        // Counted first, and whatever the filters say, or the count would give the names away.
        if from.is_none() && !dir.deny.is_empty() {
            for _ in (0..dir.listing.len()).filter(|&index| self.is_denied(dir, index)) {
                cutter.push(dir, 0, Fate::Skip(SkipReason::Denied));
            }
            cutter.close();
        }
        for index in from.unwrap_or(0)..dir.listing.len() {
            cutter.turn.stop.check()?;
            if let Some(seen) = dir.cached.as_ref().filter(|_| index.is_multiple_of(PREFETCHED)) {
                let ahead = index..dir.listing.len().min(index + PREFETCHED);
                ahead.filter_map(|at| seen.known(at)).for_each(|it| self.visitor.prefetch(it));
            }
            if cutter.entries_left == 0 {
                // An entry that is grafted has its key taken.
                let from = (index..dir.listing.len()).find(|&at| self.graft(dir, at) != Some(true));
                from.inspect(|&from| {
                    cutter.task(dir.key(from), Task::Sift { sifting: sifting.clone(), from })
                });
                break;
            }
            cutter.entries_left -= 1;
            let graft = self.graft(dir, index);
            if graft != Some(true) {
                self.sift_entry(sifting, index, cutter)?;
            }
            if graft.is_some() {
                cutter.close();
            }
        }
        cutter.close_batch();
        Ok(())
    }

    #[inline]
    fn is_denied(&self, dir: &Dir, index: usize) -> bool {
        let (name, kind) = (dir.listing.name(index), dir.listing.kind(index));
        dir.deny.matches(name.as_encoded_bytes(), kind == Kind::Dir)
    }

    /// `Some(true)` if the entry is itself a named path; `Some(false)` if one lies below it.
    #[inline]
    fn graft(&self, dir: &Dir, index: usize) -> Option<bool> {
        self.grafts.first()?;
        let key = dir.key(index);
        let next = self.grafts.get(self.grafts.partition_point(|graft| *graft < key))?;
        let below = next.strip_prefix(key.as_slice())?;
        matches!(below, [] | [0, ..]).then_some(below.is_empty())
    }

    #[inline]
    fn sift_entry(
        &self,
        sifting: &Sifting,
        index: usize,
        cutter: &mut Cutter<'_, '_, V>,
    ) -> Result<(), Halt> {
        let Sifting { dir, ignores, may_hold_ignored, secrets } = sifting;
        let place = &dir.place;
        let (os_name, kind) = (dir.listing.name(index), dir.listing.kind(index));
        let (name, is_dir) = (os_name.as_encoded_bytes(), kind == Kind::Dir);
        let skip = |cutter: &mut Cutter<'_, '_, V>, reason| {
            cutter.push(dir, index, Fate::Skip(reason));
            Ok(())
        };
        if self.is_denied(dir, index) {
            return Ok(());
        }
        let is_dotted = name.first() == Some(&b'.');
        let is_version_control =
            is_dotted && VERSION_CONTROL.iter().any(|it| it.as_bytes() == name);
        let is_hidden = is_dotted && self.skips_hidden;
        let is_excluded = dir.exclude.matches(name, is_dir);
        let is_off_limits = is_version_control || is_hidden || is_excluded;
        // What a walk would pass by is still reached by a glob that names it, and only by that.
        let needs_name = is_off_limits || kind == Kind::Link;
        let naming = needs_name.then(|| self.selector.naming(&place.positions, name)).flatten();
        let positions = naming.as_ref().unwrap_or(&place.positions);
        let may_be_dir = is_dir || kind == Kind::Link;
        let inside = may_be_dir.then(|| self.selector.enter(positions, name)).flatten();
        if inside.is_none() && (is_dir || !self.selects(positions, os_name)) {
            return Ok(());
        }
        if is_off_limits && naming.is_none() {
            let reason = if is_excluded { SkipReason::Excluded } else { SkipReason::Hidden };
            return if is_version_control { Ok(()) } else { skip(cutter, reason) };
        }
        let ignoring = if place.is_ignored {
            Ignoring::Ignored
        } else if *may_hold_ignored {
            ignores.judge(&dir.bytes, name, is_dir)
        } else {
            Ignoring::Kept
        };
        let is_ignored = match ignoring {
            Ignoring::Kept => false,
            Ignoring::Ignored => true,
            Ignoring::UnlessTracked => match self.tracking(ignores, &dir.bytes, name, is_dir)? {
                Tracking::Tracked => false,
                Tracking::Untracked => true,
                Tracking::Unknown(report) => {
                    cutter.report(dir, index, *report);
                    true
                }
            },
        };
        let is_named = || self.selector.naming(&place.positions, name).is_some();
        if is_ignored && self.on_ignored == OnIgnored::Skip {
            return skip(cutter, SkipReason::Ignored);
        }
        match (kind, inside, naming) {
            (Kind::File, ..) if secrets.is_some_and(|it| it.contains(name)) && !is_named() => {
                skip(cutter, SkipReason::Secret)?;
            }
            (Kind::File, ..) => {
                match self.documents.and_then(|it| it.extractor.kind_of(os_name.as_ref())) {
                    Some(DocumentKind::Binary)
                        if !self.asks_for_document(&place.positions, os_name) =>
                    {
                        skip(cutter, SkipReason::Document)?;
                    }
                    Some(_) => cutter.push(dir, index, Fate::Visit),
                    None => self.choose(dir, index, is_ignored, cutter),
                }
            }
            (Kind::Link, _, Some(positions)) => {
                let origin = Origin::Link(dir.shown(index));
                let start = Start { key: dir.key(index), origin, positions, is_ignored };
                cutter.task(dir.key(index), Task::Start(Box::new(start)));
            }
            (Kind::Link, ..) => skip(cutter, SkipReason::Symlink)?,
            (Kind::Dir, Some(inside), _) => {
                if place.depth >= DEPTH || dir.bytes.len() + name.len() > PATH_BYTES {
                    return skip(cutter, SkipReason::TooDeep);
                }
                let inherited = match ignoring {
                    _ if is_ignored => None,
                    Ignoring::UnlessTracked => Some(ignores.for_tracked_only()),
                    _ => Some(ignores.clone()),
                };
                let mut child = dir.child(index, inside, inherited);
                if is_named() {
                    child.mark_as_named()?;
                }
                if is_ignored && !place.is_ignored && self.on_ignored == OnIgnored::MarkAndDefer {
                    child.key[0] = u8::MAX;
                    cutter.task(child.key.clone(), Task::Open(Box::new(child)));
                } else {
                    self.descend(child, cutter)?;
                }
            }
            _ => skip(cutter, SkipReason::Special)?,
        }
        Ok(())
    }

    fn asks_for_document(&self, positions: &[u32], name: &OsStr) -> bool {
        self.documents.is_some_and(|documents| documents.all)
            || self.selector.selects_by_extension(positions, name.as_encoded_bytes())
            || self.types.as_ref().is_some_and(|types| types.matched(name, false).is_whitelist())
    }

    #[inline]
    fn choose(
        &self,
        dir: &Arc<Dir>,
        index: usize,
        is_ignored: bool,
        cutter: &mut Cutter<'_, '_, V>,
    ) {
        let (file, held) = (self.file(dir, index, is_ignored), &mut cutter.turn.held);
        match dir.is_local.then(|| self.visitor.glance(file, held)).flatten() {
            Some(item) => cutter.item(dir, index, item),
            None => {
                let fate =
                    if is_ignored { Fate::VisitIgnored } else { self.fate(dir, index, held) };
                cutter.push(dir, index, fate);
            }
        }
    }

    /// A directory that is watched and unchanged needs no system call, so it needs no task either.
    fn descend(&self, mut child: Place, cutter: &mut Cutter<'_, '_, V>) -> Result<(), Halt> {
        const LEVELS_PER_TASK: usize = 32;
        let parent =
            child.parent_generation.filter(|_| !child.depth.is_multiple_of(LEVELS_PER_TASK));
        if let Some(seen) = self.parts.cache.unchanged(&child.real, parent) {
            let dir = Dir::new(&self.parts.door, child, seen.listing(), Some(seen));
            if let Some(ignores) = self.ignores_at_hand(&dir)
                && !dir.has_git_file()
            {
                cutter.close_batch();
                return self.sift_into(&dir.share(ignores, self.skips_secrets), None, cutter);
            }
            child = dir.place;
        }
        cutter.task(child.key.clone(), Task::Open(Box::new(child)));
        Ok(())
    }

    #[inline]
    pub(super) fn selects(&self, positions: &[u32], name: &OsStr) -> bool {
        self.selector.selects(positions, name.as_encoded_bytes())
            && self.types.as_ref().is_none_or(|types| !types.matched(name, false).is_ignore())
    }
}
