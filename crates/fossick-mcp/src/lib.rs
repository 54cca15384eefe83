//! Serves fossick's [`Tools`](fossick::Tools) over the Model Context Protocol.
//!
//! A [`Server`] answers one client, over any pair of byte streams. Given a [`ServersFile`], it also
//! starts the MCP servers listed there, and offers their tools through `search_tool` and
//! `use_tool`.
//!
//! ```
//! use fossick::{Engine, Tools};
//! use fossick_mcp::Server;
//!
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let requests = r#"{"jsonrpc": "2.0", "id": 1, "method": "ping"}"#.as_bytes();
//! let server = Server::new(Tools::new(Engine::new(".")?));
//! server.serve(requests, std::io::stdout()).await?;
//! # Ok(())
//! # }
//! ```
//!
//! The library never prints, exits or handles a signal, and it uses stdin and stdout only if the
//! host passes them in.

// A request comes in through `transport`, is parsed by `message`, and is passed by rmcp to
// `handler`, which makes the call, within the limits in `clients`. Most calls skip rmcp's loop,
// through `direct`. Responses leave through `output`, those of a `batch` together. `server` sets that
// up and decides when it ends. `config` reads the file of other servers, and `servers` runs them.
mod batch;
mod clients;
mod config;
mod direct;
mod handler;
mod instructions;
mod lock;
mod log;
mod message;
mod output;
mod progress;
mod queue;
mod server;
mod servers;
mod transport;
mod version;

pub use config::ServersFile;
pub use server::Server;

/// Our name and version, as told to the client and to other servers.
fn identity() -> rmcp::model::Implementation {
    rmcp::model::Implementation::new("fossick", env!("CARGO_PKG_VERSION"))
}

/// The example in the manual is compiled as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/mcp.md")]
struct Manual;
