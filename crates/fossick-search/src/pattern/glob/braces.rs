//! Expanding `{a,b}`, within a budget: ten pairs of braces can stand for billions of globs.

use super::budget::GlobBudget;
use super::tokens::split_class;
use crate::error::Error;

/// Every glob that `glob` stands for, once its braces are expanded. A pair is expanded only if
/// `wanted` accepts its inside.
pub(super) fn expand(
    glob: &str,
    wanted: fn(&str) -> bool,
    budget: &mut GlobBudget,
) -> Result<Vec<String>, Error> {
    let (mut pending, mut expanded) = (vec![glob.to_owned()], Vec::new());
    while let Some(glob) = pending.pop() {
        let Some(marks) = first_group(&glob, wanted) else {
            expanded.push(glob);
            continue;
        };
        let (before, after) = (&glob[..marks[0]], &glob[marks[marks.len() - 1] + 1..]);
        budget.spend_on_expansion(marks.len() - 2, 0)?;
        for pair in marks.windows(2).rev() {
            let alternative = [before, &glob[pair[0] + 1..pair[1]], after].concat();
            budget.spend_on_expansion(0, alternative.len())?;
            pending.push(alternative);
        }
    }
    Ok(expanded)
}

/// Whether `glob` has a brace that is neither escaped nor in a class. After expanding, such a brace
/// has no partner.
pub(super) fn has_brace(glob: &str) -> bool {
    punctuation(glob).any(|(_, byte)| byte != b',')
}

/// The offsets of the `{`, the commas and the `}` of the first outermost pair of braces that is
/// `wanted`.
fn first_group(glob: &str, wanted: fn(&str) -> bool) -> Option<Vec<usize>> {
    let (mut marks, mut depth) = (Vec::new(), 0_usize);
    for (at, byte) in punctuation(glob) {
        if byte == b'{' {
            depth += 1;
        }
        if depth == 1 {
            marks.push(at);
        }
        if byte == b'}' {
            if depth == 1 {
                if wanted(&glob[marks[0] + 1..at]) {
                    return Some(marks);
                }
                marks.clear();
            }
            depth = depth.saturating_sub(1);
        }
    }
    None
}

/// The braces and commas in `glob` that are neither escaped nor in a class, with their offsets.
fn punctuation(glob: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (at, byte) = (next, *glob.as_bytes().get(next)?);
            next += match byte {
                b'\\' => 2,
                b'[' => split_class(&glob[at + 1..]).map_or(1, |(class, _)| class.len() + 2),
                _ => 1,
            };
            if b"{,}".contains(&byte) {
                return Some((at, byte));
            }
        }
    })
}
