//! The entries of one git configuration file that bear on a search. gix-config parses the file.

use gix_config::file::Metadata;
use gix_config::{Boolean, File};

/// One entry of a git configuration file that bears on a search.
pub(crate) enum ConfigEntry {
    IgnoreCase(bool),
    PrecomposeUnicode(bool),
    Bare(bool),
    Worktree(Vec<u8>),
    ExcludesFile(Vec<u8>),
    WorktreeConfig(bool),
    ObjectFormat(Vec<u8>),
    RemoteUrl(Vec<u8>),
    Include { condition: Option<Vec<u8>>, paths: Vec<Vec<u8>> },
}

impl ConfigEntry {
    /// Parses a git configuration file, and gives its entries with the most memory that they hold.
    /// `None` if it does not parse.
    pub(crate) fn parse_all(text: &str) -> Option<(Vec<Self>, usize)> {
        let options = Default::default();
        let file = File::from_bytes_no_includes(text.as_bytes(), Metadata::api(), options).ok()?;
        let entries = Self::all_in(&file);
        let bytes = size_of_val(entries.as_slice()) + text.len();
        Some((entries, bytes))
    }

    /// The entries of `file` that bear on a search, in the order of its sections.
    pub(crate) fn all_in(file: &File) -> Vec<Self> {
        let mut entries = Vec::new();
        for section in file.sections() {
            let flag = |key: &str| match section.value_implicit(key)? {
                Some(value) => Some(Boolean::try_from(value).is_ok_and(|it| it.0)),
                None => Some(true),
            };
            let value = |key: &str| section.value(key).map(Vec::from);
            let values = |key: &str| section.values(key).into_iter().map(Vec::from);
            let header = section.header();
            match (&header.name().to_ascii_lowercase()[..], header.subsection_name()) {
                (b"core", None) => {
                    entries.extend(flag("ignoreCase").map(Self::IgnoreCase));
                    entries.extend(flag("precomposeUnicode").map(Self::PrecomposeUnicode));
                    entries.extend(flag("bare").map(Self::Bare));
                    entries.extend(value("worktree").map(Self::Worktree));
                    entries.extend(value("excludesFile").map(Self::ExcludesFile));
                }
                (b"extensions", None) => {
                    entries.extend(flag("worktreeConfig").map(Self::WorktreeConfig));
                    entries.extend(value("objectFormat").map(Self::ObjectFormat));
                }
                (b"remote", Some(_)) => entries.extend(values("url").map(Self::RemoteUrl)),
                (b"include", condition @ None) | (b"includeif", condition @ Some(_)) => {
                    let condition = condition.map(|condition| condition.to_vec());
                    entries.push(Self::Include { condition, paths: values("path").collect() });
                }
                _ => {}
            }
        }
        entries
    }
}
