//! The paths in git's index, in versions 2 to 4, whole or split.
//!
//! gix-index is not used, because a file can make it abort the host: it recurses without limit
//! through the `TREE` extension, expands version 4's paths without limit, and maps a shared index.

use std::io;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::Settings;
use crate::limits::GIT_INDEX_BYTES;

/// Ten numbers of four bytes, from `stat`. The seventh is the mode.
const STAT_BYTES: usize = 40;
const MODE_OFFSET: usize = 24;
const SUBMODULE_MODE: u32 = 0o160_000;
const HAS_MORE_FLAGS: u8 = 0x40;

/// The paths that a repository tracks, relative to its work tree.
#[derive(Debug, Default)]
pub(crate) struct Tracked {
    text: Vec<u8>,
    /// Sorted by the paths that they point to. A submodule's path ends with a `/`.
    paths: Vec<Range<u32>>,
    ignores_case: bool,
    composes_names: bool,
}

/// What a split index says of the shared one that holds most of its entries.
struct Link<'a> {
    shared_hash: &'a [u8],
    bitmaps: &'a [u8],
}

impl Tracked {
    /// `read_shared` gives the bytes of the file of that name, beside the index.
    pub(super) fn parse(
        index: &[u8],
        settings: &Settings,
        read_shared: impl FnOnce(&str) -> io::Result<Vec<u8>>,
    ) -> io::Result<Self> {
        let corrupt = || io::Error::from(io::ErrorKind::InvalidData);
        let hash_len = if settings.uses_sha256 { 32 } else { 20 };
        let mut tracked = Self {
            ignores_case: settings.ignores_case,
            composes_names: settings.composes_names,
            ..Self::default()
        };
        let extensions = tracked.add_entries(index, hash_len).ok_or_else(corrupt)?;
        if let Some(link) = find_link(extensions, hash_len) {
            let hash: String = link.shared_hash.iter().map(|byte| format!("{byte:02x}")).collect();
            let shared = read_shared(&format!("sharedindex.{hash}"))?;
            tracked.add_shared(&shared, link.bitmaps, hash_len).ok_or_else(corrupt)?;
        }
        let Self { text, paths, ignores_case, .. } = &mut tracked;
        if *ignores_case {
            text.make_ascii_lowercase();
        }
        // An entry that replaces one of a shared index has no path of its own.
        paths.retain(|path| !path.is_empty());
        paths.sort_by_key(|path| slice(text, path));
        text.shrink_to_fit();
        Ok(tracked)
    }

    /// Whether the file `path` is tracked, or with `is_dir`, anything in that directory.
    pub(crate) fn contains(&self, mut path: Vec<u8>, is_dir: bool) -> bool {
        if self.composes_names
            && let Ok(text) = str::from_utf8(&path)
        {
            path = text.nfc().collect::<String>().into_bytes();
        }
        if self.ignores_case {
            path.make_ascii_lowercase();
        }
        if is_dir {
            path.push(b'/');
        }
        let at = self.paths.partition_point(|other| slice(&self.text, other) < &path[..]);
        let Some(next) = self.paths.get(at).map(|next| slice(&self.text, next)) else {
            return false;
        };
        if is_dir { next.starts_with(&path) } else { next == path }
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.capacity() + self.paths.capacity() * size_of::<Range<u32>>()
    }

    /// Adds the entries of one index file, and gives the bytes that follow them.
    fn add_entries<'a>(&mut self, file: &'a [u8], hash_len: usize) -> Option<&'a [u8]> {
        let mut rest = file.strip_prefix(b"DIRC")?;
        let (version, count) = (take_u32(&mut rest)?, take_u32(&mut rest)?);
        if !(2..=4).contains(&version) {
            return None;
        }
        let mut path = Vec::new();
        for _ in 0..count {
            let entry = rest;
            let mode = take_u32(&mut entry.get(MODE_OFFSET..)?)?;
            let flags_at = STAT_BYTES + hash_len;
            let flags_len = if entry.get(flags_at)? & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
            rest = entry.get(flags_at + flags_len..)?;

            // Version 4 gives only how a path differs from the one before it.
            let dropped = if version == 4 { take_varint(&mut rest)? } else { path.len() };
            path.truncate(path.len().checked_sub(dropped)?);
            let end = memchr::memchr(0, rest)?;
            path.extend_from_slice(&rest[..end]);
            rest = &rest[end + 1..];
            if version < 4 {
                rest = entry.get((entry.len() - rest.len()).next_multiple_of(8)..)?;
            }

            let start = self.text.len();
            if start + path.len() > GIT_INDEX_BYTES {
                return None;
            }
            self.text.extend_from_slice(&path);
            if mode == SUBMODULE_MODE && !path.is_empty() {
                self.text.push(b'/');
            }
            self.paths.push(start as u32..self.text.len() as u32);
        }
        Some(rest)
    }

    /// Adds the entries of a shared index, but for those that the first of `bitmaps` deletes.
    fn add_shared(&mut self, file: &[u8], bitmaps: &[u8], hash_len: usize) -> Option<()> {
        let first = self.paths.len();
        self.add_entries(file, hash_len)?;
        if bitmaps.is_empty() {
            return Some(());
        }
        let (deleted, _) = gix_bitmap::ewah::decode(bitmaps).ok()?;
        deleted.for_each_set_bit(|index| {
            *self.paths.get_mut(first + index)? = 0..0;
            Some(())
        })
    }
}

fn find_link(mut extensions: &[u8], hash_len: usize) -> Option<Link<'_>> {
    // The file ends with its own hash.
    while extensions.len() > hash_len {
        let name = extensions.split_off(..4)?;
        let len = take_u32(&mut extensions)?;
        let body = extensions.split_off(..len as usize)?;
        if name == b"link" {
            let (shared_hash, bitmaps) = body.split_at_checked(hash_len)?;
            let has_shared = shared_hash.iter().any(|&byte| byte != 0);
            return has_shared.then_some(Link { shared_hash, bitmaps });
        }
    }
    None
}

fn slice<'a>(text: &'a [u8], range: &Range<u32>) -> &'a [u8] {
    &text[range.start as usize..range.end as usize]
}

fn take_u32(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?))
}

/// Seven bits to a byte, highest first. Each byte that is not the last also adds one.
fn take_varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *bytes.split_off_first()?;
        value |= usize::from(byte & 0x7F);
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(128)?;
    }
}
