//! A directory with `symbol`: those definitions, from any file below it.
//!
//! `search` greps for the names, so the index and the policy apply as they do for grep, and the
//! workers outline only the lines that were hit. `choice` says which of the definitions have their
//! code shown, and `show` puts them on the page. `miss` explains a name that has none.

mod choice;
mod miss;
mod search;
mod show;

use std::path::Path;
use std::sync::Arc;

use fossick_outline::Definition;
use fossick_search::{CancelToken, End, Engine, Error, ErrorKind};

use super::names;
use crate::budget::Room;
use crate::path_role::PathRole;
use crate::read::ReadFile;
use crate::read::event::{SendEvent, Summary};

/// A definition in one of the directory's files.
#[derive(Clone)]
struct Found {
    path: Arc<Path>,
    /// The role of the path, from the directory down.
    role: PathRole,
    definition: Definition,
    /// The definition's lines. `None` if there was no room to keep them, or if they are minified.
    text: Option<Arc<[u8]>>,
}

/// One read of a directory's definitions.
pub(in crate::read) struct Lookup<'a> {
    pub(in crate::read) engine: &'a Engine,
    pub(in crate::read) dir: &'a Path,
    pub(in crate::read) request: &'a ReadFile,
    pub(in crate::read) token: &'a CancelToken,
}

impl Lookup<'_> {
    /// Sends the definitions that `symbol` names. Fails unless one is found.
    pub(in crate::read) fn read(
        &self,
        symbol: &str,
        room: Room,
        send: SendEvent<'_>,
    ) -> Result<Summary, Error> {
        let mut names = names::split(symbol)?;
        if let Some(name) = names.iter().find(|name| names::word(name).is_empty()) {
            return Err(Error::new(ErrorKind::InvalidArgument, format!("{name:?} is not a name")));
        }
        // A title may have commas in it.
        let may_be_title = names.len() > 1 && symbol.trim().contains(' ');
        if may_be_title {
            names.push(symbol.trim());
        }
        let mut results = self.search(&names, search::Files::Unignored)?;
        if may_be_title
            && let Some(whole) = results.names.pop()
            && whole.found.iter().any(|it| it.definition.qualified.contains(','))
        {
            results.names = vec![whole];
        }
        let end = results.report.end;
        let mut notes =
            if end == End::Complete { self.explain_misses(&results) } else { Vec::new() };
        notes.extend(results.notes());
        let is_empty = results.names.iter().all(|name| name.found.is_empty());
        if is_empty {
            return Err(match end {
                End::Timeout => Error::new(
                    ErrorKind::Timeout,
                    "the search did not finish in time; give a directory further down",
                ),
                End::Cancelled => Error::new(ErrorKind::Cancelled, "the call was cancelled"),
                _ => Error::new(ErrorKind::NotFound, notes.join("\n")),
            });
        }
        let choice = choice::choose(results.names.into_iter().map(|name| name.found));
        let mut summary = show::show(choice, self.request, room, send)?;
        summary.own_notes.get_or_insert_default().extend(notes);
        if end != End::Complete {
            summary.end = Some(end);
        }
        Ok(summary)
    }
}
