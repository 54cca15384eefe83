//! The header of a stored index's manifest, which says what else belongs to the index.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::omissions::Omissions;
use crate::pattern::glob::path_from_bytes;
use crate::store::{Store, Table, TableId, damaged, open_manifest};
use crate::tree::FileId;

/// The most file ids that a stored index may have used before it is built afresh. A call takes a
/// bit of memory for each id, and ids are never reused.
const MAX_STORED_IDS: FileId = 1 << 24;

#[derive(Serialize, Deserialize)]
pub(super) struct ManifestHeader {
    pub(super) root: Vec<u8>,
    pub(super) root_device: u64,
    pub(super) next_id: FileId,
    pub(super) file_count: u64,
    pub(super) segments: Vec<TableId>,
    pub(super) omissions: Omissions,
}

fn read_header(store_dir: &Path) -> io::Result<(Table, ManifestHeader)> {
    let (table, header) = open_manifest(store_dir)?;
    Ok((table, postcard::from_bytes(&header).map_err(|_| damaged())?))
}

pub(super) fn read_manifest(store: &Store) -> io::Result<(Table, ManifestHeader)> {
    let (table, header) = read_header(&store.dir)?;
    table.check_version()?;
    if header.root != store.root.as_os_str().as_encoded_bytes() || header.next_id > MAX_STORED_IDS {
        return Err(damaged());
    }
    Ok((table, header))
}

/// The paths that builds of the stored index in `store_dir` have denied, in this version or an
/// earlier one.
pub(super) fn read_omissions(store_dir: &Path) -> io::Result<Omissions> {
    Ok(read_header(store_dir)?.1.omissions)
}

/// The root directory that the stored index in `store_dir` was built for.
pub(crate) fn root_of_store(store_dir: &Path) -> io::Result<PathBuf> {
    Ok(path_from_bytes(&read_header(store_dir)?.1.root).into_owned())
}

/// Checks every byte of a stored index, and gives the number of text files in it.
pub(crate) fn check_store(store: &Store) -> io::Result<u64> {
    let (table, header) = read_manifest(store)?;
    table.verify()?;
    for &id in &header.segments {
        store.open_table(id)?.0.verify()?;
    }
    Ok(header.file_count)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_that_release_0_2_0_wrote_gives_its_denied_paths_and_nothing_else() {
        let dir = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/index-v1");
        let omissions = read_omissions(&dir).unwrap();
        assert!(omissions.covers("/project/vault/key".as_ref()));
        assert!(!omissions.covers("/project/notes".as_ref()));
        let error = read_manifest(&Store { dir, root: "/project".into() }).err().unwrap();
        assert!(error.to_string().contains("another version"), "{error}");
    }
}
