//! Which of the definitions that were found have their code shown, and in which order.

use std::collections::HashSet;

use fossick_outline::Kind;

use super::Found;
use crate::path_role::PathRole;

/// The most definitions of one name whose code is shown. With more, a model needs to choose first.
const MAX_SHOWN: usize = 8;
/// A name whose code has more lines than this goes after the others, so that it is the one to be cut.
pub(super) const LONG_LINES: u64 = 300;
/// How many of one name's definitions are listed before the next name has its turn.
const LISTED_IN_A_ROW: usize = 10;

pub(super) struct Choice {
    pub(super) shown: Vec<Found>,
    pub(super) listed: Vec<Found>,
}

/// How well a definition answers the question of what a name is. The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Full,
    Declaration,
    /// An `impl` or an extension, which adds to a type, and may be very long.
    Addition,
    /// A heading or a key.
    InDocument,
}

/// Chooses among the definitions of each name.
pub(super) fn choose(names: impl Iterator<Item = Vec<Found>>) -> Choice {
    let (mut shown, mut listed) = (Vec::new(), Vec::new());
    for mut found in names {
        found.sort_by_cached_key(rank);
        let rest = found.split_off(count_to_show(&found));
        shown.push(found);
        listed.extend(rest.into_iter().enumerate());
    }
    shown.sort_by_key(|found| {
        found.iter().map(|it| it.definition.end - it.definition.start).sum::<u64>() > LONG_LINES
    });
    listed
        .sort_by_key(|(index, found)| (found.role == PathRole::Document, index / LISTED_IN_A_ROW));

    // Two names may stand for one definition.
    let mut seen = HashSet::new();
    let mut is_new = |it: &Found| {
        seen.insert((it.path.clone(), it.definition.line, it.definition.qualified.clone()))
    };
    let (shown, without_text): (Vec<_>, Vec<_>) =
        shown.into_iter().flatten().filter(&mut is_new).partition(|found| found.text.is_some());
    let listed = listed.into_iter().map(|(_, found)| found).filter(is_new);
    Choice { shown, listed: without_text.into_iter().chain(listed).collect() }
}

/// How many of one name's ranked definitions to show. Those of one rank are all shown, or none is.
fn count_to_show(ranked: &[Found]) -> usize {
    let ranks = Vec::from_iter(ranked.iter().take(MAX_SHOWN + 1).map(rank));
    let mut count = 0;
    for same in ranks.chunk_by(|a, b| a == b) {
        let is_wanted = count == 0 || same[0].0 <= Form::Declaration;
        if !is_wanted || count + same.len() > MAX_SHOWN {
            break;
        }
        count += same.len();
    }
    count
}

/// The best is the least.
pub(super) fn rank(found: &Found) -> (Form, PathRole, bool) {
    let kind = found.definition.kind;
    let form = match kind {
        _ if found.role == PathRole::Document => Form::InDocument,
        Kind::Declaration => Form::Declaration,
        Kind::Impl => Form::Addition,
        _ => Form::Full,
    };
    // Any script may have a variable with the name of a type or a function.
    (form, found.role, kind == Kind::Variable)
}
