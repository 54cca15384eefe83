//! The ways to make a tool call, each with default settings.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use fossick::{Catalog, Engine, ToolResult, Tools};
use serde_json::{Value, json};

use crate::lab::{Lab, Peer, command, fossick};
use crate::measure::{megabytes_of, millis, wait_until_idle};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    Rust,
    /// A fresh `fossick call`.
    Binary,
    Mcp,
    Node,
    Python,
}

impl Way {
    /// Those of `ways` that can run. It says which package is missing.
    pub(crate) fn installed(lab: &Lab, ways: &[Self]) -> Vec<Self> {
        let mut installed = Vec::new();
        for &way in ways {
            let is_installed = match way {
                Self::Node => lab.data.join("node/node_modules/fossick").exists(),
                Self::Python => {
                    let import =
                        command(lab.python(), &lab.data, &["-c", "import fossick"]).output();
                    import.is_ok_and(|import| import.status.success())
                }
                _ => true,
            };
            if is_installed {
                installed.push(way);
            } else {
                println!("{way:?} is not timed: its package is not installed");
            }
        }
        installed
    }
}

/// The tools over one directory, newly started.
pub(crate) enum Host {
    Rust(Tools),
    Binary(Box<dyn Fn() -> Command>),
    Mcp { server: Peer, last_id: u64 },
    Script(Peer),
}

impl Host {
    /// `catalog` is a file of tools for `search_tool`, as `fossick call --catalog` takes it.
    pub(crate) fn start(lab: &Lab, way: Way, root: &Path, catalog: Option<&Path>) -> Result<Self> {
        match way {
            Way::Rust => Ok(Self::Rust(library(root, catalog)?)),
            Way::Binary => {
                let (binary, root) = (lab.binary.clone(), root.to_owned());
                let catalog = catalog.map(Path::to_owned);
                Ok(Self::Binary(Box::new(move || {
                    let mut call = fossick(&binary, &root, &["call"]);
                    if let Some(catalog) = &catalog {
                        call.arg("--catalog").arg(catalog);
                    }
                    call
                })))
            }
            Way::Mcp => Self::mcp(server_command(lab, root, catalog)?),
            Way::Node => {
                let mut node = command("node", root, &[]);
                node.arg(Lab::peer_script("call.mjs")).arg(lab.data.join("node")).args(catalog);
                Ok(Self::Script(Peer::start(node)?))
            }
            Way::Python => {
                let mut python = command(lab.python(), root, &[]);
                python.arg(Lab::peer_script("call.py")).args(catalog);
                Ok(Self::Script(Peer::start(python)?))
            }
        }
    }

    pub(crate) fn mcp(command: Command) -> Result<Self> {
        let mut server = Peer::start(command)?;
        let client = json!({"name": "bench", "version": "0"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        server.ask(&request(0, "initialize", hello))?;
        server.tell(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#)?;
        Ok(Self::Mcp { server, last_id: 0 })
    }

    pub(crate) fn wait_until_idle(&self) -> Result<()> {
        wait_until_idle(self.process_id())
    }

    pub(crate) fn peak_megabytes(&self) -> Result<f64> {
        megabytes_of(self.process_id(), "VmHWM")
    }

    fn process_id(&self) -> u32 {
        match self {
            Self::Mcp { server: peer, .. } | Self::Script(peer) => peer.id(),
            Self::Rust(_) | Self::Binary(_) => std::process::id(),
        }
    }

    /// The milliseconds that a call takes, and the text of its answer.
    pub(crate) fn call(&mut self, tool: &str, arguments: &Value) -> Result<(f64, String)> {
        match self {
            Self::Rust(tools) => millis(|| Ok(tools.call(tool, arguments).text)),
            Self::Binary(call) => {
                let mut call = call();
                call.arg(tool).arg(arguments.to_string());
                let (time, printed) = millis(|| Ok(call.output()?.stdout))?;
                let printed = String::from_utf8(printed)?;
                Ok((time, printed.strip_suffix('\n').context("nothing was printed")?.to_owned()))
            }
            Self::Mcp { server, last_id } => {
                *last_id += 1;
                let call =
                    request(*last_id, "tools/call", json!({"name": tool, "arguments": arguments}));
                let (time, response) = millis(|| server.ask(&call))?;
                let response: Value = serde_json::from_str(&response)?;
                let text = response["result"]["content"][0]["text"].as_str();
                Ok((time, text.with_context(|| format!("no text in {response}"))?.to_owned()))
            }
            Self::Script(script) => {
                Ok(serde_json::from_str(&script.ask(&json!([tool, arguments]).to_string())?)?)
            }
        }
    }
}

fn library(root: &Path, catalog: Option<&Path>) -> Result<Tools> {
    let tools = Tools::new(Engine::new(root)?);
    let Some(path) = catalog else { return Ok(tools) };
    let catalog = Catalog::default();
    let listed: Vec<_> = serde_json::from_slice(&std::fs::read(path)?)?;
    catalog.set_server("bench", listed);
    Ok(tools.with_catalog(catalog, |_, _, _| ToolResult::text("")))
}

fn server_command(lab: &Lab, root: &Path, catalog: Option<&Path>) -> Result<Command> {
    let mut mcp = lab.fossick(root, &["mcp"]);
    if let Some(catalog) = catalog {
        let lister =
            json!({"command": lab.python(), "args": [Lab::peer_script("list_tools.py"), catalog]});
        let servers = catalog.with_extension("servers");
        std::fs::write(&servers, json!({"mcpServers": {"bench": lister}}).to_string())?;
        mcp.arg("--servers").arg(servers);
    }
    Ok(mcp)
}

pub(crate) fn request(id: u64, method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}
