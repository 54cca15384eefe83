//! The two programs that take rg's flags: `rg` itself, and `fossick grep`.

mod flags;
mod messages;
mod options;
mod own;
mod own_globs;
mod pattern_files;
mod stand_in;
mod types;

use std::ffi::OsString;

use options::Options;
pub(crate) use own::plan as plan_own;
pub use own::{FlagHelp, own_flags};
pub(crate) use stand_in::plan;

use crate::flag::{self, Flag, FlagError};

/// Applies the flags in `args` to `options`, and returns the other words. `first` are the program's
/// own flags.
fn parse(
    args: &[OsString],
    first: &[Flag<Options>],
    options: &mut Options,
) -> Result<Vec<OsString>, FlagError> {
    let mut tables = vec![first];
    tables.extend(flags::SHARED.map(|(_, flags)| flags));
    flag::parse(lexopt::Parser::from_args(args), &tables, options)
}

/// A note for whoever typed `-rn` as they would for grep. In rg, that replaces each match with `n`.
fn note_on_replacement(args: &[OsString], options: &Options) -> Option<String> {
    const GREP_LETTERS: &str = "cEFHhIiLlnoPqsvwx";
    let text = options.request.replacement.as_ref()?;
    let is_grep_flags =
        !text.is_empty() && text.chars().all(|letter| GREP_LETTERS.contains(letter));
    let is_attached = |arg: &str| {
        arg.starts_with('-') && !arg.starts_with("--") && arg.ends_with(&format!("r{text}"))
    };
    if !is_grep_flags || !args.iter().filter_map(|arg| arg.to_str()).any(is_attached) {
        return None;
    }
    Some(format!("-r replaces each match, here with {text:?}. The search is recursive without it"))
}
