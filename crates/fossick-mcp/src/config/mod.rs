//! Reads a host's file of MCP servers, and the restrictions that it sets.
//!
//! A restriction is never ignored. If one in a server's `entry` cannot be applied, that server is
//! not started. If one in the `rules` outside the entries cannot, the whole file is an error. The
//! model reads these messages, so they name keys and never values, which may be secrets.

mod entry;
mod env_file;
mod filter;
mod jsonc;
mod rules;
mod setting;
mod variables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use fossick::{Error, ErrorKind};
use fossick_text::{Encoding, decode_file, plain_path, shown_path};
use serde_json::{Map, Value};

pub(crate) use filter::ToolFilter;
use rules::Rules;
use setting::Setting;
use variables::Variables;

/// An environment variable with the files that our parent processes were started with, as a JSON
/// array. A host's own file lists fossick too, and without this each fossick would start another.
const ANCESTORS: &str = "FOSSICK_SERVERS_FILES";

/// The key that holds the entries. VS Code's is the second, and Codex's the third.
const SERVERS_KEYS: [&str; 3] = ["mcpServers", "servers", "mcp_servers"];

/// The servers that a host's `mcpServers` file lists, with the file's restrictions applied.
pub struct ServersFile {
    pub(crate) entries: Vec<Entry>,
}

pub(crate) struct Entry {
    pub(crate) name: String,
    /// An error says why this server cannot be started. The others still can.
    pub(crate) launch: Result<Launch, String>,
}

/// How to start a server, and which of its tools to offer.
#[derive(Default)]
pub(crate) struct Launch {
    pub(crate) command: String,
    /// The command before its variables were expanded, for messages.
    pub(crate) written_command: String,
    pub(crate) args: Vec<String>,
    /// `None` removes a variable that the server would inherit.
    pub(crate) env: BTreeMap<String, Option<String>>,
    pub(crate) cwd: Option<PathBuf>,
    pub(crate) tools: ToolFilter,
}

impl ServersFile {
    /// Reads the file at `path`, and starts nothing. `root` is the project's directory, as
    /// [`Engine::root`](fossick::Engine::root) gives it.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not JSON, or has a restriction outside its entries that
    /// cannot be applied. A bad entry is no error: that server is reported as unavailable.
    pub fn read(path: &Path, root: &Path) -> Result<Self, Error> {
        match read_entries(path, root) {
            Ok(entries) => Ok(Self { entries }),
            Err(why) => Err(Error::new(
                ErrorKind::InvalidArgument,
                format!("{:?}: {why}", shown_path(path)),
            )),
        }
    }
}

/// Shows only the servers' names, since their arguments and variables may be secrets.
impl fmt::Debug for ServersFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| &entry.name)).finish()
    }
}

/// The entries that the file does not turn off.
fn read_entries(path: &Path, root: &Path) -> Result<Vec<Entry>, String> {
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let file = jsonc::parse(&decode_file(&bytes, Encoding::UTF_8))?;
    let ancestors = ancestors_with(path)?;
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
        let directory = plain_path(&directory);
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
            launch.env.insert(ANCESTORS.into(), Some(ancestors.clone()));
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

/// The value of [`ANCESTORS`] for our children: our own, with `path` added.
fn ancestors_with(path: &Path) -> Result<String, String> {
    let inherited = std::env::var(ANCESTORS).unwrap_or_default();
    let mut files: Vec<String> = serde_json::from_str(&inherited).unwrap_or_default();
    let own = path.canonicalize().as_deref().unwrap_or(path).to_string_lossy().into_owned();
    if files.contains(&own) {
        return Err("it lists fossick with this same file, which would never end".into());
    }
    files.push(own);
    Ok(Value::from(files).to_string())
}
