//! Reads one file for the index, in such a way that its stamp vouches for what was read.
//!
//! A store through a memory mapping moves a stamp only if the page has been written back since the
//! last one. So a file's pages are written back, and only what is read after that counts.

use std::ffi::OsStr;
use std::fs::File;
use std::hash::Hasher;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fossick_text::{Encoding, is_binary};
use twox_hash::XxHash3_64;

use super::builder::SegmentBuilder;
use super::{Indexer, Pause};
use crate::exec::Stop;
use crate::limits::TEXT_BYTES;
use crate::sys::{DirHandle, HookPoint, Stamp, to_nanos, write_back_and_stamp};
use crate::text::{Advance, Decoding, Text};
use crate::tree::{Content, DirNode, FileRecord, Priority};

/// The age by which Linux has written a changed file back to disk by itself, so that asking for a
/// write-back costs nothing.
const WRITTEN_BACK_AFTER: Duration = Duration::from_secs(60);

/// A file to index.
pub(super) struct FileToRead<'a> {
    pub(super) dir: &'a DirHandle,
    pub(super) node: &'a DirNode,
    pub(super) name: &'a OsStr,
    /// The file's stamp before it is read. The stamp is old enough that any later change will move
    /// it.
    pub(super) stamp: Stamp,
    pub(super) priority: Priority,
}

/// Reads files, and adds their grams to a segment that is being built.
pub(super) struct GramReader<'a> {
    pub(super) indexer: &'a Indexer,
    pub(super) builder: &'a mut SegmentBuilder,
    pub(super) buffer: &'a mut Vec<u8>,
    pub(super) pause: Pause<'a>,
}

/// What one read through a text file found.
struct TextPass {
    len: usize,
    not_utf8: bool,
    hash: Option<u64>,
}

/// What one read through a file computes: the index's keys, a hash of the text, or both.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Keys,
    KeysAndHash,
    Hash,
}

impl GramReader<'_> {
    /// Adds a file's grams to the builder, and gives its record, whose id counts from 0 within the
    /// builder. `None` if the file should be tried again soon.
    pub(super) fn read(&mut self, file: &FileToRead<'_>) -> Option<FileRecord> {
        self.builder.begin_file(file.stamp.size);
        let mut record =
            FileRecord { stamp: file.stamp, content: Content::Unindexable, is_exact: false };
        let read = self.fill(file, &mut record);
        let lacked_a_buffer = read.as_ref().is_err_and(|it| it.kind() == io::ErrorKind::WouldBlock);
        let is_unchanged = self.indexer.policy.stat(file.dir, file.name).ok() == Some(file.stamp);
        if lacked_a_buffer || !is_unchanged {
            self.builder.drop_file();
            return None;
        }
        match read {
            Ok(Some(TextPass { len, not_utf8, .. })) => {
                let (id, is_ignored) =
                    (self.builder.keep_file(), file.priority == Priority::Ignored);
                record.content =
                    Content::Text { id, not_utf8, is_huge: len >= TEXT_BYTES, is_ignored };
            }
            Ok(None) | Err(_) => self.builder.drop_file(),
        }
        Some(record)
    }

    /// Reads a file into the builder, and sets `record.is_exact`. Gives `None`, and sets
    /// `record.content` to say why, if the file is binary or must be read again later.
    fn fill(
        &mut self,
        file: &FileToRead<'_>,
        record: &mut FileRecord,
    ) -> io::Result<Option<TextPass>> {
        let policy = &self.indexer.policy;
        let open = || policy.open_file(file.dir, &file.node.path, file.name);
        let old_at = file.stamp.changed.saturating_add(WRITTEN_BACK_AFTER.as_nanos() as i64);
        let pass;
        if !file.node.dir.is_exact || old_at <= to_nanos(policy.hooks.now()) {
            let opened = open()?;
            record.is_exact = self.write_back(&opened, file)?;
            pass = self.pass(opened, Purpose::Keys)?;
            if pass.is_none() {
                record.content = Content::Binary;
            }
        } else {
            // It may have dirty pages. They are forced to disk only once it is certain that the file
            // will be indexed, and then a second pass shows that the first saw the same text.
            pass = self.pass(open()?, Purpose::KeysAndHash)?;
            let Some(first) = &pass else {
                record.content = Content::Postponed(old_at);
                return Ok(None);
            };
            let opened = open()?;
            record.is_exact = self.write_back(&opened, file)?;
            if self.pass(opened, Purpose::Hash)?.is_none_or(|second| second.hash != first.hash) {
                record.content = Content::Postponed(old_at);
                return Ok(None);
            }
        }
        policy.hooks.at(HookPoint::FileIndexed, || file.node.path.join(file.name))?;
        Ok(pass)
    }

    /// Writes a file's dirty pages to disk, and says whether any later change will now move its
    /// stamp. Fails if the file has changed, or if the write-back fails and stamps are not trusted.
    fn write_back(&self, opened: &File, file: &FileToRead<'_>) -> io::Result<bool> {
        if !file.node.dir.is_exact {
            return Ok(false);
        }
        let hooks = &self.indexer.policy.hooks;
        let written = hooks.at(HookPoint::WriteBack, || file.node.path.join(file.name));
        match written.and_then(|()| write_back_and_stamp(opened)) {
            Ok(stamp) if hooks.stamp(stamp) == file.stamp => Ok(true),
            Ok(_) => Err(io::Error::other("the file has changed")),
            Err(_) if self.indexer.tree.trusts_stamps => Ok(false),
            Err(error) => {
                self.indexer.has_failed_write_back.store(true, Relaxed);
                Err(error)
            }
        }
    }

    /// Reads through a file once, for `purpose`. `None` if the file is binary.
    fn pass(&mut self, file: File, purpose: Purpose) -> io::Result<Option<TextPass>> {
        let mut text = Text::open(
            file,
            true,
            Decoding::new(Encoding::UTF_8, None),
            std::mem::take(self.buffer),
        )?;
        if is_binary(text.head()) {
            *self.buffer = text.take_buffer();
            return Ok(None);
        }
        let mut hasher = if purpose == Purpose::Keys { None } else { Some(XxHash3_64::new()) };
        let (mut len, mut not_utf8, never) = (0, text.is_decoded, Stop::never());
        loop {
            match text.advance(false, &never)? {
                Advance::Block => {
                    let block = text.block();
                    if let Some(hasher) = &mut hasher {
                        hasher.write(block);
                    }
                    if purpose != Purpose::Hash {
                        len += block.len();
                        not_utf8 |= str::from_utf8(block).is_err();
                        self.builder.add(block)?;
                    }
                    (self.pause)()?;
                }
                // To wait for a buffer could hold a compute thread for as long as a stream lives.
                Advance::NeedsRoom => match self.indexer.large_buffers.try_acquire() {
                    Some(permit) => text.enlarge(permit),
                    None => return Err(io::ErrorKind::WouldBlock.into()),
                },
                Advance::Finished => break,
            }
        }
        *self.buffer = text.take_buffer();
        Ok(Some(TextPass { len, not_utf8, hash: hasher.map(|hasher| hasher.finish()) }))
    }
}
