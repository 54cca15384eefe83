//! `fossick mcp`: the tools over MCP, on stdio.
//!
//! `stdio` carries the lines that `message` parses, rmcp speaks the protocol, and `handler` makes
//! the calls. `servers` is the other direction: the servers behind `search_tool` and `use_tool`.
//! This file starts them all and decides when they end.

mod handler;
mod message;
mod progress;
mod servers;
mod stdio;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use fossick::{CancelToken, Config, Engine, Tools};
use rmcp::ServiceExt;
use rmcp::model::Implementation;
use rmcp::service::ServerInitializeError;
use tokio::time::sleep;

use crate::budget::BudgetArgs;
use crate::confined::Policy;
use crate::{Outcome, Status};
use handler::Handler;
use servers::Servers;

/// How long calls may go on once the input has closed. Requests from a pipe need some time, and
/// the official clients give a server two seconds to exit.
const GRACE: Duration = Duration::from_millis(1500);

/// How long the answers of the calls that are then cancelled wait for a client to read them.
const LAST_ANSWERS: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    policy: Policy,
    #[command(flatten)]
    budget: BudgetArgs,
    /// The most memory for the cache that lets searches skip files; 0 turns it off [default: 256]
    #[arg(long, value_name = "N")]
    cache_mb: Option<usize>,
    /// On Linux, learn of changes from inotify instead of checking each file
    #[arg(long)]
    watch: bool,
    /// The name of the host's sub-agent tool, for open-ended searches
    #[arg(long, value_name = "TOOL")]
    subagent: Option<String>,
    /// Start the servers in this mcpServers JSON file, behind search_tool and use_tool
    #[arg(long, value_name = "FILE")]
    servers: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> Outcome {
    let search_secrets = args.policy.search_secrets;
    let defaults = args.policy.config()?;
    let timeout = defaults.timeout;
    let cache_bytes = args.cache_mb.map_or(defaults.cache_bytes, |mb| mb.saturating_mul(1_000_000));
    let engine = Engine::with_config(Config { cache_bytes, watch: args.watch, ..defaults })?;
    let tools =
        Tools::new(engine).with_budget(args.budget.budget()).with_search_secrets(search_secrets);
    let tools = args.subagent.into_iter().fold(tools, Tools::with_subagent);
    let entries = match &args.servers {
        Some(file) => Some(servers::read_entries(file, tools.engine().root())?),
        None => None,
    };

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        // Before there are children for a signal to orphan.
        let signal = signal()?;
        let servers = entries.map(|entries| Servers::start(entries, timeout));
        let outcome = tokio::select! {
            outcome = serve(tools, servers.clone()) => outcome,
            () = signal => Ok(Status::Found),
        };
        if let Some(servers) = servers {
            servers.stop().await;
        }
        outcome
    });
    // Dropping it would wait for a blocked write to stderr.
    runtime.shutdown_background();
    outcome
}

/// Serves until the client has closed our input and had its answers, or has gone.
async fn serve(tools: Tools, servers: Option<Servers>) -> Outcome {
    let (transport, ends) = stdio::open()?;
    let closing = CancelToken::new();
    let handler = Handler::new(tools, servers.clone(), closing.clone())?;
    let session = async {
        match handler.serve(transport).await {
            Ok(running) => drop(running.waiting().await?),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        // Until the last answer is written, which closes the output.
        std::future::pending().await
    };
    let patience = async {
        ends.input.cancelled().await;
        sleep(GRACE).await;
        closing.cancel();
        servers.iter().for_each(Servers::stop_waiting);
        sleep(LAST_ANSWERS).await;
    };
    tokio::select! {
        outcome = session => outcome,
        () = ends.output.cancelled() => Ok(Status::Found),
        () = patience => Ok(Status::Found),
    }
}

/// A request to stop. It is listened for from this call on, not from the first poll.
fn signal() -> io::Result<impl Future<Output = ()>> {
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

/// How we introduce ourselves, to a client and to a server.
fn identity() -> Implementation {
    Implementation::new("fossick", env!("CARGO_PKG_VERSION"))
}
