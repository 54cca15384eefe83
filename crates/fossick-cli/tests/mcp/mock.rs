//! A server to put behind `--servers`, with each of the faults that a real one can have.

use std::io::stdin;
use std::process::{Command, ExitCode};

use serde_json::{Value, json};

/// The variable that makes this program a server, and says which kind.
pub(crate) const BEHAVIOUR: &str = "FOSSICK_MOCK_SERVER";

/// Stands for what a Rust string cannot hold.
pub(crate) const HALF_AN_EMOJI: &str = "<half>";

/// A PNG of one pixel.
pub(crate) const DOT: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";

const TOOLS: [&str; 11] = [
    "echo",
    "answer",
    "surroundings",
    "picture",
    "structured",
    "fail",
    "reject",
    "hang",
    "hung",
    "die",
    "grow",
];

/// Its entry in `mcpServers`.
pub(crate) fn entry(behaviour: &str) -> Value {
    json!({"command": std::env::current_exe().unwrap(), "env": {BEHAVIOUR: behaviour}})
}

pub(crate) fn run(behaviour: &str) -> ExitCode {
    match behaviour {
        "crashes" => return ExitCode::from(3),
        "mute" => stdin().lines().for_each(drop),
        // Like `npx`. Neither it nor its child ends when its input closes.
        "launcher" => {
            let mut child = Command::new(std::env::current_exe().unwrap());
            child.env(BEHAVIOUR, "stubborn").status().unwrap();
        }
        _ => serve(behaviour),
    }
    if !matches!(behaviour, "launcher" | "stubborn") {
        return ExitCode::SUCCESS;
    }
    loop {
        std::thread::park();
    }
}

#[derive(Default)]
struct Mock {
    has_grown: bool,
    /// The calls of `hang` that have not been cancelled.
    hung: Vec<Value>,
    subscription: Option<Value>,
}

fn serve(behaviour: &str) {
    // Once it is listened for, SIGTERM no longer ends a process.
    #[cfg(unix)]
    let _listener = if behaviour == "stubborn" {
        use tokio::signal::unix::{SignalKind, signal};
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        Some((runtime.block_on(async { signal(SignalKind::terminate()).unwrap() }), runtime))
    } else {
        None
    };
    println!("A banner, which is not JSON");
    eprintln!("mock log line");
    let mut mock = Mock::default();
    for line in stdin().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if let Some(mut response) = mock.respond(behaviour, &request) {
            (response["jsonrpc"], response["id"]) = ("2.0".into(), request["id"].clone());
            println!("{}", response.to_string().replace(HALF_AN_EMOJI, r"\ud83d"));
        }
    }
}

impl Mock {
    fn respond(&mut self, behaviour: &str, request: &Value) -> Option<Value> {
        let (id, params) = (&request["id"], &request["params"]);
        let capabilities = json!({"tools": {"listChanged": true}});
        let mut result = match (request["method"].as_str()?, behaviour) {
            ("initialize", "newest" | "refuses") | ("server/discover", "refuses") => {
                return Some(json!({"error": {"code": -32601, "message": "not today"}}));
            }
            ("initialize", _) => json!({
                "protocolVersion": "2024-11-05",
                "capabilities": capabilities,
                "serverInfo": {"name": "mock", "version": "1"},
            }),
            ("server/discover", "newest") => json!({
                "supportedVersions": ["2026-07-28"],
                "capabilities": capabilities,
                "ttlMs": 0,
                "cacheScope": "private",
            }),
            ("subscriptions/listen", "newest") => {
                self.subscription = Some(id.clone());
                let accepted = json!({"notifications": params["notifications"]});
                self.notify("notifications/subscriptions/acknowledged", accepted);
                return None;
            }
            ("tools/list", "never-lists") => return None,
            ("tools/list", "endless-list") => json!({"tools": [], "nextCursor": "again"}),
            ("tools/list", "sloppy") => json!({"nextCursor": "", "tools": [
                {"name": "schemaless"},
                {"name": "mistyped", "description": 7, "inputSchema": "none", "annotations": []},
                {"description": "Nameless"},
                null,
                {"name": "echo", "description": HALF_AN_EMOJI, "inputSchema": {"type": "object"}},
            ]}),
            ("tools/list", _) => self.page(params["cursor"].as_str()),
            ("tools/call", _) if params["name"] == "reject" => {
                return Some(json!({"error": {"code": -32602, "message": "no such ticket"}}));
            }
            ("tools/call", _) => self.call(id, params)?,
            ("notifications/cancelled", _) => {
                self.hung.retain(|id| *id != params["requestId"]);
                return None;
            }
            _ => return None,
        };
        if behaviour == "newest" {
            result["resultType"] = "complete".into();
        }
        Some(json!({"result": result}))
    }

    /// One tool a page.
    fn page(&self, cursor: Option<&str>) -> Value {
        let mut names = Vec::from(TOOLS);
        if self.has_grown {
            names.push("sprout");
        }
        let at = cursor.map_or(0, |cursor| cursor.parse().unwrap());
        let tool = json!({"name": names[at], "inputSchema": {"type": "object"}});
        let next = if at + 1 < names.len() { Some((at + 1).to_string()) } else { None };
        json!({"tools": [tool], "nextCursor": next})
    }

    fn call(&mut self, id: &Value, params: &Value) -> Option<Value> {
        let say = |text: String| json!({"content": [{"type": "text", "text": text}]});
        let padding = params["arguments"]["padding"].as_u64().unwrap_or(0);
        let picture = || format!("{DOT}{}", " ".repeat(padding as usize));
        Some(match params["name"].as_str()? {
            "answer" => params["arguments"].clone(),
            "surroundings" if params["arguments"]["variable"].is_string() => {
                say(format!("{:?}", std::env::var(params["arguments"]["variable"].as_str()?).ok()))
            }
            "surroundings" => {
                let cwd = std::env::current_dir().unwrap();
                let args: Vec<_> = std::env::args().skip(1).collect();
                say(format!("{args:?} in {:?}", cwd.file_name()?))
            }
            "picture" => json!({"content": [
                {"type": "text", "text": "a dot"},
                {"type": "image", "mimeType": "image/png", "data": picture()},
                {"type": "resource", "resource": {"uri": "note:1", "text": "its caption"}},
            ]}),
            "structured" => json!({"content": [], "structuredContent": {"degrees": 21}}),
            "fail" => json!({"content": [{"type": "text", "text": "disk full"}], "isError": true}),
            "hang" => {
                self.hung.push(id.clone());
                return None;
            }
            "hung" => say(self.hung.len().to_string()),
            "die" => std::process::exit(7),
            "grow" => {
                self.has_grown = true;
                self.notify("notifications/tools/list_changed", json!({}));
                say("grown".into())
            }
            _ => say(params["arguments"].to_string()),
        })
    }

    fn notify(&self, method: &str, mut params: Value) {
        if let Some(id) = &self.subscription {
            params["_meta"] = json!({"io.modelcontextprotocol/subscriptionId": id});
        }
        println!("{}", json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }
}
