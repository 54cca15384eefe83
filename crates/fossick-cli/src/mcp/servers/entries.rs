//! The `mcpServers` file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fossick::{Error, ErrorKind};
use serde::Deserialize;
use serde_json::{Map, Value};

/// Holds the files that our ancestors were started with, as a JSON array. A host's own file lists
/// fossick too, and each would start another for ever.
const ANCESTORS: &str = "FOSSICK_SERVERS_FILES";

pub(in crate::mcp) struct Entry {
    pub(super) name: String,
    /// Or why it cannot be started. One bad entry does not cost the others.
    pub(super) launch: Result<Launch, String>,
}

#[derive(Deserialize)]
pub(super) struct Launch {
    pub(super) command: String,
    pub(super) args: Option<Vec<String>>,
    pub(super) env: Option<BTreeMap<String, String>>,
    pub(super) cwd: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with mcpServers")]
struct File {
    /// VS Code's name for it is `servers`.
    #[serde(rename = "mcpServers", alias = "servers")]
    servers: Map<String, Value>,
}

/// The entries that are not disabled.
pub(in crate::mcp) fn read_entries(path: &Path) -> Result<Vec<Entry>, Error> {
    let File { servers } = crate::json_file::read(path)?;
    let lineage = lineage(path)?;
    let enabled = servers.into_iter().filter(|(_, entry)| entry["disabled"] != true);
    Ok(enabled.map(|(name, entry)| Entry { name, launch: launch(entry, &lineage) }).collect())
}

fn launch(entry: Value, lineage: &str) -> Result<Launch, String> {
    let is_stdio = match entry["type"].as_str() {
        Some(transport) => transport == "stdio",
        None => entry.get("command").is_some(),
    };
    if !is_stdio {
        return Err("only stdio servers, which have a `command`, can be started".into());
    }
    // The model reads this, and serde's message would quote a value, which may be a secret.
    let mut launch: Launch = serde_json::from_value(entry).map_err(|_| {
        "`command` and `cwd` must be strings, `args` a list of strings and `env` an object of strings"
    })?;
    launch.env.get_or_insert_default().insert(ANCESTORS.into(), lineage.into());
    Ok(launch)
}

/// The value of [`ANCESTORS`] for our children.
fn lineage(path: &Path) -> Result<String, Error> {
    let inherited = std::env::var(ANCESTORS).unwrap_or_default();
    let mut files: Vec<String> = serde_json::from_str(&inherited).unwrap_or_default();
    let own = path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into_owned();
    if files.contains(&own) {
        let message = format!("{path:?} lists fossick with this same file, which would never end");
        return Err(Error::new(ErrorKind::InvalidArgument, message));
    }
    files.push(own);
    Ok(Value::from(files).to_string())
}
