//! Reading a JSON file that a flag names.

use std::fmt::Display;
use std::io;
use std::path::Path;

use fossick::{Error, ErrorKind};

pub(crate) fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = read_text(path).map_err(|error| invalid(path, error))?;
    serde_json::from_str(&text).map_err(|error| invalid(path, error))
}

/// A BOM, which Windows's editors and shells add, selects the encoding.
pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.into_owned())
}

pub(crate) fn invalid(path: &Path, why: impl Display) -> Error {
    Error::new(ErrorKind::InvalidArgument, format!("{path:?}: {why}"))
}
