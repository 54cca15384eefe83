//! A selected file in a form that one process can send to another.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::SelectedFile;
use super::dir::Location;
use super::file::FileOrigin;
use crate::policy::Policy;

/// The paths of a [`SelectedFile`], as its [`Location`] has them.
#[derive(Serialize, Deserialize)]
pub(crate) struct FileName {
    real: OsString,
    alias: Option<OsString>,
    shown: OsString,
    root_order: u32,
    is_named: bool,
}

impl SelectedFile {
    pub(crate) fn to_name(&self) -> FileName {
        let listed;
        let location = match &self.origin {
            FileOrigin::Path { location, .. } => location,
            FileOrigin::Memory(_) => unreachable!("a walk selects no file in memory"),
            FileOrigin::Listed { dir, .. } => {
                listed = dir.location.child(self.name());
                &listed
            }
        };
        FileName {
            real: location.real.clone().into(),
            alias: location.alias.clone().map(OsString::from),
            shown: location.shown.clone().into(),
            root_order: location.root_order,
            is_named: self.is_named(),
        }
    }

    /// The file that another process has selected. `None` if this one's `policy` refuses it.
    pub(crate) fn from_name(name: FileName, policy: &Policy) -> Option<Self> {
        let FileName { real, alias, shown, root_order, is_named } = name;
        let location =
            Location::new(real.into(), alias.map(PathBuf::from), shown.into(), root_order);
        if !location.absolute_paths().all(|path| policy.allows(path, false)) {
            return None;
        }
        Some(Self::at(location, is_named))
    }
}
