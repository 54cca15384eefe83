//! Reading a JSON file that a flag names.

use std::path::Path;

use fossick::{Error, ErrorKind};

/// A BOM, which Windows's editors and shells add, selects the encoding.
pub(crate) fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let invalid = |why: &dyn std::error::Error| {
        Error::new(ErrorKind::InvalidArgument, format!("{path:?}: {why}"))
    };
    let bytes = std::fs::read(path).map_err(|error| invalid(&error))?;
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| invalid(&error))
}
