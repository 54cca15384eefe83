//! The part of a request that says which files it covers.

use std::path::PathBuf;
use std::sync::LazyLock;

use ignore::types::{FileTypeDef, Types, TypesBuilder};

use crate::error::{Error, ErrorKind};
use crate::request::{Documents, Glob, Grep, Ignored};

/// ripgrep's file types. To give a builder all of them would take longer than a small search.
static FILE_TYPES: LazyLock<Vec<FileTypeDef>> =
    LazyLock::new(|| TypesBuilder::new().add_defaults().definitions());

/// The default is every file under the root that is not ignored.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    pub(super) paths: Vec<PathBuf>,
    pub(super) globs: Vec<String>,
    /// An absolute glob starts a walk of its own, even though there are `paths`.
    pub(super) globs_set_roots: bool,
    types: Vec<String>,
    types_not: Vec<String>,
    pub(super) on_ignored: OnIgnored,
    pub(super) skips_hidden: bool,
    pub(super) skips_secrets: bool,
    pub(super) skips_worktrees: bool,
    pub(super) documents: Option<Documents>,
}

/// What a walk does with the files that ignore rules name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum OnIgnored {
    #[default]
    Skip,
    /// Select them, marked as ignored.
    Mark,
    /// The same, and walk ignored directories after all the others.
    MarkAndDefer,
    /// Read no ignore rules.
    Disregard,
}

impl Scope {
    pub(crate) fn of_grep(request: &Grep) -> Self {
        Self {
            paths: request.paths.clone(),
            globs: request.globs.clone(),
            types: request.types.clone(),
            types_not: request.types_not.clone(),
            on_ignored: if request.no_ignore { OnIgnored::Disregard } else { OnIgnored::Skip },
            skips_secrets: request.skip_secrets,
            skips_worktrees: request.skip_worktrees,
            documents: request.documents,
            ..Self::default()
        }
    }

    pub(crate) fn of_glob(request: &Glob) -> Self {
        Self {
            paths: vec![request.path.clone()],
            globs: request.patterns.clone(),
            globs_set_roots: true,
            on_ignored: match request.ignored {
                Ignored::Last => OnIgnored::MarkAndDefer,
                Ignored::Mixed => OnIgnored::Mark,
                Ignored::Skip => OnIgnored::Skip,
            },
            skips_hidden: !request.hidden,
            skips_worktrees: request.skip_worktrees,
            ..Self::default()
        }
    }

    pub(super) fn check_has_globs(&self) -> Result<(), Error> {
        if self.globs_set_roots && self.globs.is_empty() {
            return Err(Error::new(ErrorKind::InvalidArgument, "there is no pattern"));
        }
        Ok(())
    }

    /// The matcher of file types, or `None` if the request names none.
    pub(super) fn file_types(&self) -> Result<Option<Types>, Error> {
        if self.types.is_empty() && self.types_not.is_empty() {
            return Ok(None);
        }
        let mut builder = TypesBuilder::new();
        let is_wanted = |name: &str| {
            self.types.iter().chain(&self.types_not).any(|wanted| wanted == name || wanted == "all")
        };
        for definition in FILE_TYPES.iter().filter(|definition| is_wanted(definition.name())) {
            for glob in definition.globs() {
                // It refuses only a name with punctuation, which is then reported as unknown.
                let _ = builder.add(definition.name(), glob);
            }
        }
        for name in &self.types {
            builder.select(name);
        }
        for name in &self.types_not {
            builder.negate(name);
        }
        let message = match builder.build() {
            Ok(types) => return Ok(Some(types)),
            Err(ignore::Error::UnrecognizedFileType(name)) => unknown_type(&name),
            Err(error) => error.to_string(),
        };
        Err(Error::new(ErrorKind::InvalidArgument, message))
    }
}

/// An unknown type is most often an extension, so the message offers the types that have it.
fn unknown_type(name: &str) -> String {
    let glob = format!("*.{}", name.trim_start_matches(['*', '.']).to_lowercase());
    let mut message = format!("unknown file type {name:?}; use ");
    for definition in FILE_TYPES.iter() {
        if definition.globs().contains(&glob) || definition.name().eq_ignore_ascii_case(name) {
            message += &format!("the type {:?}, or ", definition.name());
        }
    }
    message + &format!("a glob such as {glob:?}")
}
