//! A host's file of servers, and what it allows.
//!
//! A restriction is either honoured or refused. A fault in one `entry` refuses that server, and
//! one in the `rules` around the entries refuses the file. The model reads the reasons, so they
//! name keys and never values, which may be secrets.

mod entry;
mod env_file;
mod filter;
mod jsonc;
mod rules;
mod setting;
mod variables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fossick::Error;
use serde_json::{Map, Value};

use crate::json_file;
pub(super) use filter::ToolFilter;
use rules::Rules;
use setting::Setting;
use variables::Variables;

/// Holds the files that our ancestors were started with, as a JSON array. A host's own file lists
/// fossick too, and each would start another for ever.
const ANCESTORS: &str = "FOSSICK_SERVERS_FILES";

/// The key that holds the entries. VS Code's is the second, and Codex's the third.
const SERVERS_KEYS: [&str; 3] = ["mcpServers", "servers", "mcp_servers"];

pub(in crate::mcp) struct Entry {
    pub(super) name: String,
    /// Or why it cannot be started. One bad entry does not cost the others.
    pub(super) launch: Result<Launch, String>,
}

#[derive(Default)]
pub(super) struct Launch {
    pub(super) command: String,
    /// The command before its variables were expanded, for messages.
    pub(super) written_command: String,
    pub(super) args: Vec<String>,
    /// `None` removes a variable that the server would inherit.
    pub(super) env: BTreeMap<String, Option<String>>,
    pub(super) cwd: Option<PathBuf>,
    pub(super) tools: ToolFilter,
}

/// The entries that the file does not turn off. `root` is the project, with its links resolved.
pub(in crate::mcp) fn read_entries(path: &Path, root: &Path) -> Result<Vec<Entry>, Error> {
    read(path, root).map_err(|why| json_file::invalid(path, why))
}

fn read(path: &Path, root: &Path) -> Result<Vec<Entry>, String> {
    let text = json_file::read_text(path).map_err(|error| error.to_string())?;
    let file = jsonc::parse(&text)?;
    let lineage = lineage(path)?;
    let current_dir = std::env::current_dir().map_err(|error| error.to_string())?;
    let variables = Variables::new(&current_dir.join(path), root);

    let mut servers = servers_in(&file)?.clone();
    let mut rules = Rules::default();
    rules.add(&file, &variables)?;
    // Claude Code's own file has settings for each directory that it has run in.
    for (directory, project) in file["projects"].as_object().into_iter().flatten() {
        let Ok(directory) = Path::new(directory).canonicalize() else { continue };
        let holds_current_dir =
            current_dir.canonicalize().is_ok_and(|it| it.starts_with(&directory));
        if holds_current_dir || root.starts_with(&directory) {
            rules.add(project, &variables)?;
        }
        if root == directory
            && let Some(own) = project["mcpServers"].as_object()
        {
            servers.extend(own.clone());
        }
    }

    let mut entries = Vec::new();
    for (name, entry) in servers {
        if Setting::new(&name, &entry).is_comment() || !rules.allows_server(&name) {
            continue;
        }
        let Some(mut launch) = entry::read(&entry, &rules, &variables).transpose() else {
            continue;
        };
        if let Ok(launch) = &mut launch {
            launch.env.insert(ANCESTORS.into(), Some(lineage.clone()));
        }
        entries.push(Entry { name, launch });
    }
    Ok(entries)
}

fn servers_in(file: &Value) -> Result<&Map<String, Value>, String> {
    let keys: Vec<_> = SERVERS_KEYS.into_iter().filter(|key| file.get(key).is_some()).collect();
    match keys[..] {
        [] => Err("expected an object with `mcpServers`".into()),
        [key] => Setting::new(key, &file[key]).object(),
        [first, second, ..] => Err(format!("it has both `{first}` and `{second}`")),
    }
}

/// The value of [`ANCESTORS`] for our children.
fn lineage(path: &Path) -> Result<String, String> {
    let inherited = std::env::var(ANCESTORS).unwrap_or_default();
    let mut files: Vec<String> = serde_json::from_str(&inherited).unwrap_or_default();
    let own = path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into_owned();
    if files.contains(&own) {
        return Err("it lists fossick with this same file, which would never end".into());
    }
    files.push(own);
    Ok(Value::from(files).to_string())
}
