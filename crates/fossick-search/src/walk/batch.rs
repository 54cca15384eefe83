//! Taking a run of files in one directory to the visitor.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Dir, Foreseen, Pause, Task, Visitor, Walk};
use crate::cancel::Halt;
use crate::door::Door;
use crate::error::is_out_of_descriptors;
use crate::run::{Key, Output, Piece, Turn};
use crate::sys::{DirHandle, Stamp};
use crate::{Error, SkipReason};

/// What becomes of an entry that the caller's filters select.
#[derive(Clone, Copy, Debug)]
pub(super) enum Fate {
    Skip(SkipReason),
    Visit,
    VisitIgnored,
    /// The cache knows the outcome, and the file has not changed.
    Known(Foreseen),
}

impl Fate {
    pub(super) fn needs_work(self) -> bool {
        !matches!(self, Self::Skip(_) | Self::Known(_))
    }

    /// Counts a fate that needs no more work.
    #[inline]
    pub(super) fn record<I>(self, dir: &Dir, index: usize, output: &mut Output<I>) {
        let tally = output.tally();
        match self {
            Self::Skip(reason) => tally.skipped.add(reason, || dir.shown(index)),
            Self::Known(Foreseen::Binary) => {
                tally.skipped.add(SkipReason::Binary, || dir.shown(index))
            }
            Self::Known(Foreseen::NoMatch { not_utf8 }) => {
                tally.searched += 1;
                tally.not_utf8 += u64::from(not_utf8);
            }
            _ => unreachable!("{self:?} needs work"),
        }
    }
}

pub(crate) struct Batch {
    dir: Arc<Dir>,
    entries: VecDeque<(u32, Fate)>,
}

impl Batch {
    pub(super) fn new(dir: Arc<Dir>) -> Self {
        Self { dir, entries: VecDeque::with_capacity(32) }
    }

    pub(super) fn push(&mut self, index: usize, fate: Fate) {
        self.entries.push_back((index as u32, fate));
    }

    /// Gives up the later half of the entries, or all of them, with their key.
    pub(crate) fn split(&mut self, all: bool) -> Option<(Key, Self)> {
        let at = if all { 0 } else { self.entries.len() / 2 };
        let key = self.dir.key(self.entries.get(at)?.0 as usize);
        Some((key, Self { dir: self.dir.clone(), entries: self.entries.split_off(at) }))
    }
}

/// The directory that a worker opened last, which its next task is likely to need.
#[derive(Default)]
pub(crate) struct HeldDir(Option<(Arc<Dir>, DirHandle)>);

impl HeldDir {
    pub(super) fn hold(&mut self, dir: Arc<Dir>, handle: DirHandle) {
        self.0 = Some((dir, handle));
    }

    pub(super) fn release(&mut self) {
        self.0 = None;
    }

    pub(crate) fn serves(&self, batch: &Batch) -> bool {
        self.0.as_ref().is_some_and(|(dir, _)| Arc::ptr_eq(dir, &batch.dir))
    }

    #[inline]
    fn get(&mut self, door: &Door, dir: &Arc<Dir>) -> io::Result<&DirHandle> {
        self.0.take_if(|(held, _)| !Arc::ptr_eq(held, dir));
        match &mut self.0 {
            Some((_, handle)) => Ok(handle),
            none => Ok(&none.insert((dir.clone(), door.open_dir(&dir.place.real, false)?)).1),
        }
    }
}

/// A file that a walk has selected, and the policy allows.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    door: &'a Door,
    pub(crate) dir: &'a Arc<Dir>,
    pub(crate) index: u32,
    pub(crate) is_ignored: bool,
}

impl<'a> File<'a> {
    pub(crate) fn name(self) -> &'a OsStr {
        self.dir.listing.name(self.index as usize)
    }

    pub(crate) fn shown(self) -> PathBuf {
        self.dir.shown(self.index as usize)
    }

    #[inline]
    pub(crate) fn open(self, held: &mut HeldDir) -> io::Result<std::fs::File> {
        self.door.open_file(held.get(self.door, self.dir)?, &self.dir.place.real, self.name())
    }

    #[inline]
    pub(crate) fn stamp(self, held: &mut HeldDir) -> io::Result<Stamp> {
        let index = self.index as usize;
        match self.dir.cached.as_ref().and_then(|seen| seen.unchanged(index)) {
            Some(known) => Ok(known.stamp),
            None => self.door.stat(held.get(self.door, self.dir)?, self.dir.listing.name(index)),
        }
    }

    /// Counts the file as skipped because of `error`.
    pub(crate) fn pass_over<V: Visitor>(
        self,
        error: &io::Error,
        turn: &Turn<'_, V>,
    ) -> Result<(), Halt> {
        let reason = skip_reason(error, || self.shown())?;
        turn.lane().output.tally().skipped.add(reason, || self.shown());
        Ok(())
    }
}

/// Running out of descriptors is no fault of one file's, and would hide any number: it ends the call.
pub(crate) fn skip_reason(
    error: &io::Error,
    path: impl FnOnce() -> PathBuf,
) -> Result<SkipReason, Error> {
    use io::ErrorKind::*;
    Ok(match error.kind() {
        _ if is_out_of_descriptors(error) => return Err(Error::io(&path(), error)),
        NotFound | NotADirectory | IsADirectory => SkipReason::Vanished,
        NotSeekable => SkipReason::Special,
        FileTooLarge => SkipReason::TooLarge,
        _ => SkipReason::Unreadable,
    })
}

impl<V: Visitor> Walk<V> {
    pub(super) fn file<'a>(
        &'a self,
        dir: &'a Arc<Dir>,
        index: usize,
        is_ignored: bool,
    ) -> File<'a> {
        File { door: &self.parts.door, dir, index: index as u32, is_ignored }
    }

    /// Asks the cache about a file that is to be visited.
    #[inline]
    pub(super) fn fate(&self, dir: &Arc<Dir>, index: usize, held: &mut HeldDir) -> Fate {
        let Some(seen) = dir.cached.as_ref().filter(|_| V::READS) else { return Fate::Visit };
        if let Some(known) = seen.known(index) {
            let Some(outcome) = self.visitor.foresee(known) else { return Fate::Visit };
            let is_confirmed = |stamp| seen.confirm(index, stamp).is_some();
            if seen.unchanged(index).is_some()
                || self.file(dir, index, false).stamp(held).is_ok_and(is_confirmed)
            {
                return Fate::Known(outcome);
            }
        }
        self.parts.cache.wish(&self.parts, seen, index);
        Fate::Visit
    }

    pub(super) fn visit_all(&self, batch: Batch, turn: &mut Turn<'_, V>) -> Result<(), Halt> {
        let dir = batch.dir.clone();
        let mut lane = turn.lane();
        lane.rest = Some(batch);
        while let Some((index, fate)) = lane.rest.as_mut().and_then(|rest| rest.entries.pop_front())
        {
            if !fate.needs_work() {
                fate.record(&dir, index as usize, &mut lane.output);
                continue;
            }
            drop(lane);
            turn.stop.check()?;
            self.visit(
                self.file(&dir, index as usize, matches!(fate, Fate::VisitIgnored)),
                None,
                turn,
            )?;
            lane = turn.lane();
            if turn.remainder.is_some() || lane.is_full() || turn.is_out_of_time() {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn resume(
        &self,
        dir: &Arc<Dir>,
        index: u32,
        paused: V::Paused,
        turn: &mut Turn<'_, V>,
    ) -> Result<(), Halt> {
        self.visit(self.file(dir, index as usize, false), Some(paused), turn)
    }

    fn visit(
        &self,
        file: File<'_>,
        paused: Option<V::Paused>,
        turn: &mut Turn<'_, V>,
    ) -> Result<(), Halt> {
        if let Some(Pause { state, bytes, until_first }) = self.visitor.visit(file, paused, turn)? {
            let task =
                Task::Resume { dir: file.dir.clone(), index: file.index, paused: Box::new(state) };
            turn.remainder = Some(Piece::Paused { task, bytes, until_first });
        }
        Ok(())
    }

    /// Makes a task of each of the next few `files`.
    pub(super) fn deal(
        &self,
        files: Arc<Vec<(Arc<Dir>, u32)>>,
        from: usize,
        turn: &mut Turn<'_, V>,
    ) {
        let key = |at: usize| at.to_be_bytes().to_vec();
        let end = files.len().min(from + 256);
        for (at, (dir, index)) in (from..end).zip(&files[from..]) {
            let fate = if !dir.is_one_file
                && self.visitor.is_document(dir.listing.name(*index as usize))
            {
                Fate::Visit
            } else {
                self.fate(dir, *index as usize, &mut turn.held)
            };
            let entries = [(*index, fate)].into();
            turn.pieces
                .push((key(at), Piece::Task(Task::Files(Batch { dir: dir.clone(), entries }))));
        }
        if end < files.len() {
            turn.pieces.push((key(end), Piece::Task(Task::Deal { files, from: end })));
        }
    }
}
