//! `fossick mcp`: runs `fossick_mcp`'s server on stdin and stdout, until a signal stops it.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use fossick::{Config, Engine, Tools};
use fossick_mcp::{Server, ServersFile};

use crate::confined::PolicyArgs;
use crate::index::UseArgs;
use crate::tool_settings::ToolSettingsArgs;
use crate::{CommandResult, Status, warn};

/// Another server's tool may build a project or run its tests. A host that will not wait so long
/// cancels the call.
const DEFAULT_TOOL_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    index: UseArgs,
    #[command(flatten)]
    settings: ToolSettingsArgs,
    /// The most memory for the cache that lets searches skip files; 0 turns it off [default: 256]
    #[arg(long, value_name = "N")]
    cache_mb: Option<usize>,
    /// On Linux, learn of changes from inotify instead of checking each file
    #[arg(long)]
    watch: bool,
    /// Start the servers in this mcpServers JSON file, behind search_tool and use_tool
    #[arg(long, value_name = "FILE")]
    servers: Option<PathBuf>,
    /// The deadline of each use_tool call [default: 600000, or --timeout-ms if that is longer]
    #[arg(long, value_name = "N")]
    tool_timeout_ms: Option<u64>,
}

pub(crate) fn run(args: Args) -> CommandResult {
    let server = args.into_server()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(async {
        let signal = listen_for_signal()?;
        server.serve_until(io::stdin(), io::stdout(), signal).await
    });
    // Dropping the runtime would wait for a blocked write to stderr.
    runtime.shutdown_background();
    result?;
    Ok(Status::Success)
}

impl Args {
    fn into_server(self) -> Result<Server, fossick::Error> {
        let mut config =
            Config { watch: self.watch, ..self.index.for_server(self.policy.config()?) };
        if let Some(megabytes) = self.cache_mb {
            config.cache_bytes = megabytes.saturating_mul(1_000_000);
        }
        let timeout = config.timeout;
        let engine = Engine::with_config(config)?;
        let root = engine.root().to_owned();

        let tools = Tools::new(engine).with_settings(self.settings.settings());
        let mut server = Server::new(tools).with_log(|line| warn(line));
        if let Some(path) = self.servers {
            let tool_timeout = match self.tool_timeout_ms {
                Some(milliseconds) => Duration::from_millis(milliseconds),
                None => DEFAULT_TOOL_TIMEOUT.max(timeout),
            };
            server = server
                .with_servers(ServersFile::read(&path, &root)?, timeout)
                .with_tool_timeout(tool_timeout);
        }
        Ok(server)
    }
}

/// Completes at a signal to stop. The handlers are installed by this call, not by the first poll,
/// so that they are in place before any child process is started.
fn listen_for_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_break()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
