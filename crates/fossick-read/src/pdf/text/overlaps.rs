//! Fragments that are drawn over each other.
//!
//! Bold, shadows and outlines are often made by drawing text again, and that text counts once.
//! Some producers leave gaps in a line and fill them later, and those glyphs go in their places.
//! Different texts that collide, as when a cell overflows into the next, are both kept whole.

use std::collections::BTreeMap;

use super::glyphs::{Fragment, Glyph};
use super::lines;

/// A glyph that is drawn again lies within this many ems of the first.
const MAX_SHIFT: f32 = 0.15;
/// Colliding texts that are compared with each new one. This bounds the time.
const MAX_LAYERS: usize = 8;
/// The neighbours on each side that a glyph is compared with.
const NEIGHBOURS: usize = 3;

/// Glyphs that do not collide, by the place of their middles and then by their order.
type Layer = BTreeMap<(i64, usize), Glyph>;

/// The page's glyphs with overlaps resolved, or `None` if there are none.
pub(super) fn resolve(fragments: &[Fragment<'_>]) -> Option<Vec<Glyph>> {
    // What stands in for a fragment, by its order.
    let mut replaced: BTreeMap<usize, Vec<Glyph>> = BTreeMap::new();
    for direction in lines::by_direction(fragments) {
        for row in lines::rows(direction) {
            let mut rest = &row[..];
            while !rest.is_empty() {
                let (group, after) = rest.split_at(overlapping(rest));
                if group.len() > 1 {
                    merge(group.to_vec(), &mut replaced);
                }
                rest = after;
            }
        }
    }
    if replaced.is_empty() {
        return None;
    }
    let mut glyphs = Vec::new();
    for fragment in fragments {
        glyphs.extend(replaced.get(&fragment.order).map_or(fragment.glyphs, Vec::as_slice));
    }
    Some(glyphs)
}

/// How many fragments at the start of `row` overlap each other.
fn overlapping(row: &[&Fragment<'_>]) -> usize {
    let mut right = row[0].right;
    for (index, fragment) in row.iter().enumerate().skip(1) {
        if fragment.glyphs[0].middle() >= right {
            return index;
        }
        right = right.max(fragment.right);
    }
    row.len()
}

fn merge(mut group: Vec<&Fragment<'_>>, replaced: &mut BTreeMap<usize, Vec<Glyph>>) {
    group.sort_by_key(|fragment| fragment.order);
    let mut layers: Vec<(usize, Layer)> = Vec::new();
    for fragment in group {
        let fits = |(_, layer): &(usize, Layer)| {
            fragment.glyphs.iter().all(|glyph| compare(glyph, layer) != Overlap::Collides)
        };
        let index = match layers.iter().position(fits) {
            Some(index) => index,
            None if layers.len() == MAX_LAYERS => continue,
            None => {
                layers.push((fragment.order, Layer::new()));
                layers.len() - 1
            }
        };
        let layer = &mut layers[index].1;
        let mut new = Vec::new();
        for (glyph, order) in fragment.glyphs.iter().zip(fragment.order..) {
            if compare(glyph, layer) == Overlap::None {
                new.push(((place(glyph), order), *glyph));
            }
        }
        layer.extend(new);
        replaced.insert(fragment.order, Vec::new());
    }
    for (order, layer) in layers {
        replaced.insert(order, layer.into_values().collect());
    }
}

#[derive(PartialEq, Eq)]
enum Overlap {
    None,
    Repeats,
    Collides,
}

fn compare(glyph: &Glyph, layer: &Layer) -> Overlap {
    let key = (place(glyph), 0);
    let before = layer.range(..key).rev().take(NEIGHBOURS);
    let after = layer.range(key..).take(NEIGHBOURS);
    let mut overlap = Overlap::None;
    for (_, other) in before.chain(after) {
        let shared = glyph.right.min(other.right) - glyph.left.max(other.left);
        let narrower = (glyph.right - glyph.left).min(other.right - other.left);
        if shared < 0.4 * narrower {
            continue;
        }
        let shift = (glyph.left - other.left).abs().max((glyph.baseline - other.baseline).abs());
        if glyph.character == other.character && shift < MAX_SHIFT * glyph.size {
            return Overlap::Repeats;
        }
        if narrower > 0.0 {
            overlap = Overlap::Collides;
        }
    }
    overlap
}

/// In hundredths of a point.
fn place(glyph: &Glyph) -> i64 {
    (glyph.middle() * 100.0) as i64
}
