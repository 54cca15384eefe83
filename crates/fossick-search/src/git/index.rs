//! The paths in git's index, in versions 2 to 4, whole or split.
//!
//! gix-index is not used, because a file can make it abort the host: it recurses without limit
//! through the `TREE` extension, expands version 4's paths without limit, and maps a shared index.

use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::sync::OnceLock;

use twox_hash::XxHash3_64;
use unicode_normalization::UnicodeNormalization;

use super::GitSettings;
use crate::limits::GIT_INDEX_BYTES;

/// The size of the `stat` data that starts each entry of git's index: ten numbers of four bytes, of
/// which the seventh is the mode.
const STAT_BYTES: usize = 40;
const MODE_OFFSET: usize = 24;
const SUBMODULE_MODE: u32 = 0o160_000;
const SHA256_BYTES: usize = 32;
const FLAG_BYTES: usize = 2;
const HAS_MORE_FLAGS: u16 = 0x4000;
/// The bit of an entry's extended flags which says that git does not expect the path in the work
/// tree, as in a sparse checkout.
const SKIP_WORKTREE: u16 = 0x4000;
/// The bits of an entry's flags that hold its path's length. All are set if the path is too long
/// for them.
const PATH_LENGTH: u16 = 0xFFF;

/// The paths that a repository tracks, relative to its work tree.
#[derive(Debug, Default)]
pub(crate) struct Tracked {
    text: Vec<u8>,
    /// Where each tracked path is in `text`, in the order of the paths. A submodule's path ends
    /// with a `/`.
    paths: Vec<Range<u32>>,
    /// The tracked paths that need not be on disk, sorted. Unlike `text`, these are never put in
    /// lower case.
    optional_paths: Vec<OptionalPath>,
    ignores_case: bool,
    composes_names: bool,
    fingerprint: OnceLock<u64>,
}

/// A tracked path that need not be on disk: a submodule, or one outside a sparse checkout.
#[derive(Debug)]
pub(crate) struct OptionalPath {
    /// The path, relative to the work tree. A `/` ends it for a submodule, and for a directory that
    /// a sparse index holds as one entry.
    pub(crate) path: Box<[u8]>,
    pub(crate) is_submodule: bool,
}

/// Whether git expects a tracked path on disk, and if not, why: it is a submodule, or outside a
/// sparse checkout.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Expected,
    Submodule,
    Sparse,
}

/// The `link` extension of a split git index. It names the shared index file that holds most of the
/// entries, and marks those that are deleted or replaced.
struct Link {
    shared_hash: Vec<u8>,
    bitmaps: Vec<u8>,
}

impl Tracked {
    /// Reads the tracked paths from git's `index` file. If that is split, `open_shared` opens the
    /// shared file by its name. Both are streamed, since paths are only a third of their size.
    pub(super) fn parse<R: BufRead>(
        mut index: R,
        settings: &GitSettings,
        open_shared: impl FnOnce(&str) -> io::Result<R>,
    ) -> io::Result<Self> {
        let hash_len = if settings.uses_sha256 { SHA256_BYTES } else { 20 };
        let mut tracked = Self {
            ignores_case: settings.ignores_case,
            composes_names: settings.composes_names,
            ..Self::default()
        };
        // One for each of `paths`, until those are sorted.
        let mut presences = tracked.add_entries(&mut index, hash_len)?;
        if let Some(link) = find_link(&mut index, hash_len)? {
            let hash: String = link.shared_hash.iter().map(|byte| format!("{byte:02x}")).collect();
            let mut shared = open_shared(&format!("sharedindex.{hash}"))?;
            tracked.add_shared(&mut shared, &link.bitmaps, hash_len, &mut presences)?;
        }
        tracked.find_optional_paths(&presences);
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

    /// A hash of the tracked paths, to tell whether they have changed. Most writes of git's index
    /// leave it the same.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hash = u64::from(self.ignores_case) << 1 | u64::from(self.composes_names);
            for path in &self.paths {
                hash = XxHash3_64::oneshot_with_seed(hash, slice(&self.text, path));
            }
            hash
        })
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

    /// The tracked paths in `dir`, at any depth, that need not be on disk: submodules, and those
    /// outside a sparse checkout. `dir` is empty or ends with a `/`.
    pub(crate) fn optional_paths_in(&self, dir: &[u8]) -> &[OptionalPath] {
        let start = self.optional_paths.partition_point(|it| *it.path < *dir);
        let rest = &self.optional_paths[start..];
        &rest[..rest.partition_point(|it| it.path.starts_with(dir))]
    }

    pub(super) fn bytes(&self) -> usize {
        let optional = self.optional_paths.iter().map(|it| size_of_val(it) + it.path.len());
        self.text.capacity()
            + self.paths.capacity() * size_of::<Range<u32>>()
            + optional.sum::<usize>()
    }

    fn find_optional_paths(&mut self, presences: &[Presence]) {
        for (path, &presence) in self.paths.iter().zip(presences) {
            if presence != Presence::Expected && !path.is_empty() {
                let (path, is_submodule) =
                    (slice(&self.text, path).into(), presence == Presence::Submodule);
                self.optional_paths.push(OptionalPath { path, is_submodule });
            }
        }
        self.optional_paths.sort_by(|a, b| a.path.cmp(&b.path));
    }

    /// Adds the paths in one file of git's index, and returns whether each is expected on disk.
    /// Leaves `file` at the extensions, which follow the entries.
    fn add_entries(
        &mut self,
        file: &mut impl BufRead,
        hash_len: usize,
    ) -> io::Result<Vec<Presence>> {
        let (signature, version, count) = (read_array(file)?, read_u32(file)?, read_u32(file)?);
        if signature != *b"DIRC" || !(2..=4).contains(&version) {
            return Err(corrupt());
        }
        let mut header = [0; STAT_BYTES + SHA256_BYTES + FLAG_BYTES];
        let header = &mut header[..STAT_BYTES + hash_len + FLAG_BYTES];
        let (mut path, mut presences) = (Vec::new(), Vec::new());
        for _ in 0..count {
            file.read_exact(header)?;
            let mode = read_u32(&mut &header[MODE_OFFSET..])?;
            let mut entry_len = header.len();
            let flags = u16::from_be_bytes(read_array(&mut &header[STAT_BYTES + hash_len..])?);
            let mut more_flags = 0;
            if flags & HAS_MORE_FLAGS != 0 {
                more_flags = u16::from_be_bytes(read_array(file)?);
                entry_len += FLAG_BYTES;
            }
            presences.push(if more_flags & SKIP_WORKTREE != 0 {
                Presence::Sparse
            } else if mode == SUBMODULE_MODE {
                Presence::Submodule
            } else {
                Presence::Expected
            });

            // Version 4 gives only how a path differs from the one before it.
            let dropped = if version == 4 { read_varint(file)? } else { path.len() };
            path.truncate(path.len().checked_sub(dropped).ok_or_else(corrupt)?);
            if version < 4 && flags & PATH_LENGTH < PATH_LENGTH {
                // The flags give the length, which is faster than looking for the NUL.
                path.resize(usize::from(flags & PATH_LENGTH) + 1, 0);
                file.read_exact(&mut path)?;
                entry_len += path.len();
            } else {
                entry_len += file.read_until(0, &mut path)?;
            }
            if path.pop() != Some(0) {
                return Err(corrupt());
            }
            if version < 4 {
                file.read_exact(&mut [0; 8][..entry_len.next_multiple_of(8) - entry_len])?;
            }

            let start = self.text.len();
            if start + path.len() > GIT_INDEX_BYTES {
                return Err(corrupt());
            }
            self.text.extend_from_slice(&path);
            if mode == SUBMODULE_MODE && !path.is_empty() {
                self.text.push(b'/');
            }
            self.paths.push(start as u32..self.text.len() as u32);
        }
        Ok(presences)
    }

    /// Adds the paths in the shared file of a split git index. `bitmaps` holds two sets of its
    /// entries: those that are deleted, and those that the split file's first entries replace.
    fn add_shared(
        &mut self,
        file: &mut impl BufRead,
        bitmaps: &[u8],
        hash_len: usize,
        presences: &mut Vec<Presence>,
    ) -> io::Result<()> {
        let first = self.paths.len();
        presences.extend(self.add_entries(file, hash_len)?);
        if bitmaps.is_empty() {
            return Ok(());
        }
        let (deleted, rest) = gix_bitmap::ewah::decode(bitmaps).map_err(|_| corrupt())?;
        let all_exist = deleted.for_each_set_bit(|index| {
            *self.paths.get_mut(first + index)? = 0..0;
            Some(())
        });
        all_exist.ok_or_else(corrupt)?;
        let (replaced, _) = gix_bitmap::ewah::decode(rest).map_err(|_| corrupt())?;
        let mut replacements = 0..first;
        let all_exist = replaced.for_each_set_bit(|index| {
            *presences.get_mut(first + index)? = presences[replacements.next()?];
            Some(())
        });
        all_exist.ok_or_else(corrupt)
    }
}

/// Looks through the extensions of git's index for the link to a shared index. `None` if the index
/// is not split.
fn find_link(file: &mut impl BufRead, hash_len: usize) -> io::Result<Option<Link>> {
    loop {
        let header: [u8; 8] = match read_array(file) {
            // The hash that ends the file reads as one more extension, which is cut short.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            header => header?,
        };
        let mut body = file.take(read_u32(&mut &header[4..])?.into());
        if !header.starts_with(b"link") {
            io::copy(&mut body, &mut io::sink())?;
            continue;
        }
        let mut link = Link { shared_hash: vec![0; hash_len], bitmaps: Vec::new() };
        body.read_exact(&mut link.shared_hash)?;
        body.read_to_end(&mut link.bitmaps)?;
        let has_shared = link.shared_hash.iter().any(|&byte| byte != 0);
        return Ok(if has_shared { Some(link) } else { None });
    }
}

pub(super) fn corrupt() -> io::Error {
    io::ErrorKind::InvalidData.into()
}

fn slice<'a>(text: &'a [u8], range: &Range<u32>) -> &'a [u8] {
    &text[range.start as usize..range.end as usize]
}

fn read_array<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn read_u32(file: &mut impl Read) -> io::Result<u32> {
    Ok(u32::from_be_bytes(read_array(file)?))
}

/// Reads a number in git's variable-length form: seven bits to a byte, highest first, where each
/// byte but the last also adds one.
pub(super) fn read_varint(file: &mut impl Read) -> io::Result<usize> {
    let mut value = 0_usize;
    loop {
        let [byte] = read_array(file)?;
        value |= usize::from(byte & 0x7F);
        if byte & 0x80 == 0 {
            return Ok(value);
        }
        value = value.checked_add(1).and_then(|it| it.checked_mul(128)).ok_or_else(corrupt)?;
    }
}
