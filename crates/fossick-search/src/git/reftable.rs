//! Where `HEAD` points in a repository that keeps its references in reftables.

use std::io::{self, Read};
use std::path::Path;

use super::index::{corrupt, read_varint};
use crate::policy::Policy;

/// How much of a reftable's start is read to find `HEAD`. References are sorted, and only a few,
/// such as `AUTO_MERGE`, come before it.
const READ_BYTES: u64 = 64 << 10;
/// The most reftables that are searched for `HEAD`. Git merges them so that each is twice the size
/// of the next, so a real repository has far fewer.
const MAX_TABLES: usize = 100;

/// The first of four codes for what a reftable record holds: nothing, one hash, two hashes, or
/// another reference's name.
const DELETION: usize = 0;
const ONE_HASH: usize = 1;
const TWO_HASHES: usize = 2;
const SYMBOLIC: usize = 3;

/// What one reftable says of `HEAD`.
enum Head {
    NotHere,
    Detached,
    PointsTo(Vec<u8>),
}

/// The reference that `HEAD` points to, by the reftables in `git_dir`. `None` if `HEAD` is detached
/// or missing.
pub(super) fn head_target(policy: &Policy, git_dir: &Path) -> io::Result<Option<Vec<u8>>> {
    let dir = git_dir.join("reftable");
    // The newest table is last, and overrides the others.
    for name in
        policy.read_ignore_or_git_file(&dir.join("tables.list"))?.lines().rev().take(MAX_TABLES)
    {
        if Path::new(name).file_name() != Some(name.as_ref()) {
            return Err(corrupt());
        }
        let mut table = Vec::new();
        policy
            .open_ignore_or_git_file(&dir.join(name))?
            .take(READ_BYTES)
            .read_to_end(&mut table)?;
        match find_head(&table)? {
            Head::NotHere => {}
            Head::Detached => break,
            Head::PointsTo(target) => return Ok(Some(target)),
        }
    }
    Ok(None)
}

fn find_head(table: &[u8]) -> io::Result<Head> {
    let (header_len, hash_len) = match part(table, 0, 5)? {
        b"REFT\x01" => (24, 20),
        b"REFT\x02" if part(table, 24, 4)? == b"s256" => (28, 32),
        b"REFT\x02" => (28, 20),
        _ => return Err(corrupt()),
    };
    let block_size = number(part(table, 5, 3)?);
    // The first block's length includes the file's header.
    let (mut start, mut records_at) = (0, header_len + 4);
    while table.get(records_at - 4) == Some(&b'r') {
        let end = start + number(part(table, records_at - 3, 3)?);
        // A block larger than what was read still has `HEAD` near its start.
        let mut records_end = table.len();
        if end <= table.len() {
            let restarts = number(part(table, end.saturating_sub(2), 2)?);
            records_end = end.saturating_sub(2 + 3 * restarts);
        }
        let records = table.get(records_at..records_end).ok_or_else(corrupt)?;
        if let Some(head) = find_in_block(records, hash_len)? {
            return Ok(head);
        }
        let is_padded = table.get(end) == Some(&0);
        start = if is_padded { end.max(start + block_size) } else { end };
        records_at = start + 4;
    }
    Ok(Head::NotHere)
}

/// Looks for `HEAD` in the records of one block of a reftable. `None` if all their names sort
/// before it, so that a later block may have it.
fn find_in_block(mut records: &[u8], hash_len: usize) -> io::Result<Option<Head>> {
    let mut name = Vec::new();
    while !records.is_empty() {
        name.truncate(read_varint(&mut records)?);
        let length_and_kind = read_varint(&mut records)?;
        name.extend_from_slice(records.split_off(..length_and_kind >> 3).ok_or_else(corrupt)?);
        let _update_index = read_varint(&mut records)?;
        let kind = length_and_kind & 7;
        let value_len = match kind {
            DELETION => 0,
            ONE_HASH => hash_len,
            TWO_HASHES => 2 * hash_len,
            SYMBOLIC => read_varint(&mut records)?,
            _ => return Err(corrupt()),
        };
        let value = records.split_off(..value_len).ok_or_else(corrupt)?;
        match name[..].cmp(b"HEAD") {
            std::cmp::Ordering::Less => {}
            std::cmp::Ordering::Equal if kind == SYMBOLIC => {
                return Ok(Some(Head::PointsTo(value.to_owned())));
            }
            std::cmp::Ordering::Equal => return Ok(Some(Head::Detached)),
            std::cmp::Ordering::Greater => return Ok(Some(Head::NotHere)),
        }
    }
    Ok(None)
}

fn part(table: &[u8], start: usize, len: usize) -> io::Result<&[u8]> {
    table.get(start..start + len).ok_or_else(corrupt)
}

fn number(big_endian: &[u8]) -> usize {
    big_endian.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}
