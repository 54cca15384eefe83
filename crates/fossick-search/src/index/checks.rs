//! What the index promises, as checks that property tests and fuzz targets share.

use std::io;

use fixedbitset::FixedBitSet;

use super::builder::SegmentBuilder;
use super::segment::Segment;
use super::upkeep::merge_in_memory;
use super::{Query, Snapshot};
use crate::store::{Table, TableWriter};
use crate::tree::{FileId, Priority, StoredTree};

/// Builds a segment from `files`, each of which is given as the texts of its pieces.
fn segment_of(files: &[&[&[u8]]], first_id: FileId) -> Segment {
    let mut builder = SegmentBuilder::default();
    for pieces in files {
        builder.begin_file(0);
        for piece in *pieces {
            builder.add(piece).unwrap();
        }
        builder.keep_file();
    }
    builder.finish(first_id, Priority::Project, &mut || Ok(())).unwrap()
}

/// Whether the index rules out a file that has these `pieces`. Panics if a merge changes that.
pub(crate) fn rules_out(query: &Query, pieces: &[&[u8]]) -> bool {
    const ID: usize = 2;
    let others = segment_of(&[&[b"a stale file"], pieces], 0);
    let own = segment_of(&[pieces], ID as FileId);
    let retired = FixedBitSet::from_iter([0]);
    let merged = merge_in_memory(&[&others, &own], &retired, &mut || Ok(())).unwrap();
    let [before, after] =
        [own, merged].map(|segment| Snapshot::new(vec![segment.into()]).rule_out(query));
    assert_eq!(before.contains(ID), after.contains(ID));
    assert!(!after.contains(0), "a dropped file must be searched");
    before.contains(ID)
}

/// Checks that no input makes the stored index's readers panic. It reads `bytes` as a table, and
/// also a table with right checksums that holds `blocks` and `header`: each as a segment and as a
/// stored tree.
pub(crate) fn read_anything(query: &Query, bytes: &[u8], blocks: &[(u64, &[u8])], header: &[u8]) {
    const NEXT_ID: FileId = 1 << 12;
    let sealed = || -> io::Result<_> {
        let mut table = TableWriter::new(Vec::new());
        for (key, block) in blocks {
            table.add(*key, block)?;
        }
        Ok(table.finish(header)?.0)
    };
    for bytes in [bytes.to_vec(), sealed().unwrap()] {
        let Ok((table, header)) = Table::from_bytes(bytes.clone()) else { continue };
        let tree = StoredTree { table, devices: (0, 0), next_id: NEXT_ID };
        for node in (0..tree.table.keys().len()).filter_map(|block| tree.node(block, true)) {
            for index in 0..node.dir.listing.len() {
                let name = std::path::Path::new(node.dir.listing.name(index));
                assert_eq!(name.file_name(), Some(name.as_os_str()), "a name leads elsewhere");
            }
        }
        if let Ok(segment) = Segment::open(tree.table, &header, NEXT_ID) {
            let _ = merge_in_memory(&[&segment, &segment], &FixedBitSet::new(), &mut || Ok(()));
            Snapshot::new(vec![segment.into()]).rule_out(query);
        }
    }
}
