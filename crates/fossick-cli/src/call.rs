//! The commands for a host in any language: `call`, `respond`, `tools` and `has-stamp`, and the far end of
//! the packages' remote tools.

use std::io::{self, Write};
use std::path::PathBuf;

use fossick::{CallOptions, Catalog, Engine, Error, ErrorKind, Format, ToolResult, Tools};
use serde_json::json;

use crate::confined::PolicyArgs;
use crate::index::UseArgs;
use crate::tool_settings::ToolSettingsArgs;
use crate::{CommandResult, Status, catalog, stdin};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// grep, glob, read_file, or with --catalog, search_tool
    tool: String,
    /// The tool's arguments, as a JSON object; - reads them from standard input
    #[arg(value_name = "ARGS_JSON")]
    arguments: String,
    /// Print one JSON object: is_error, text, summary, images and data
    #[arg(long)]
    json: bool,
    /// With --json, add to the data a read's plain lines, and the sizes and times of listed files
    #[arg(long, requires = "json")]
    lines: bool,
    /// Make no call, and print the paths outside the roots that it would need, as a JSON array
    #[arg(long, conflicts_with = "json")]
    paths_outside: bool,
    #[command(flatten)]
    tools: CallerArgs,
}

#[derive(clap::Args)]
pub(crate) struct RespondArgs {
    /// Whose shape the reply and the messages have
    format: Shape,
    #[command(flatten)]
    tools: CallerArgs,
}

#[derive(clap::Args)]
pub(crate) struct HasStampArgs {
    /// The file, as a read gave it in data.file.path
    path: PathBuf,
    /// The stamp, as that read gave it in data.file.stamp
    stamp: String,
    #[command(flatten)]
    tools: CallerArgs,
}

/// The flags of the commands that make calls.
#[derive(clap::Args)]
struct CallerArgs {
    /// Tools for search_tool to find: a JSON array of {server, name, description, inputSchema}
    #[arg(long, value_name = "FILE")]
    catalog: Option<PathBuf>,
    #[command(flatten)]
    policy: PolicyArgs,
    /// A file or a directory outside the roots that may be read, as --paths-outside printed it
    #[arg(long, value_name = "PATH")]
    allow_once: Vec<PathBuf>,
    #[command(flatten)]
    index: UseArgs,
    #[command(flatten)]
    settings: ToolSettingsArgs,
}

#[derive(clap::Args)]
pub(crate) struct ToolsArgs {
    /// Whose shape to print them in
    #[arg(long, default_value = "mcp")]
    format: Shape,
    /// Add search_tool and use_tool, as for `call --catalog FILE`
    #[arg(long, value_name = "FILE")]
    catalog: Option<PathBuf>,
    /// Add search_tool and use_tool, as for `mcp --servers FILE`. No server is started
    #[arg(long, value_name = "FILE", conflicts_with = "catalog")]
    servers: Option<PathBuf>,
    // These change no definition, but a host can then give `tools` and `respond` one list of flags.
    #[command(flatten)]
    _policy: PolicyArgs,
    #[command(flatten)]
    _index: UseArgs,
    #[command(flatten)]
    settings: ToolSettingsArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shape {
    Mcp,
    Anthropic,
    Openai,
    #[value(alias = "openai_responses")]
    OpenaiResponses,
    Gemini,
    #[value(alias = "gemini_interactions")]
    GeminiInteractions,
}

impl Shape {
    fn format(self) -> Format {
        match self {
            Self::Mcp => Format::Mcp,
            Self::Anthropic => Format::Anthropic,
            Self::Openai => Format::OpenAi,
            Self::OpenaiResponses => Format::OpenAiResponses,
            Self::Gemini => Format::Gemini,
            Self::GeminiInteractions => Format::GeminiInteractions,
        }
    }
}

impl CallerArgs {
    fn into_tools(self) -> Result<(Tools, CallOptions), Error> {
        let engine = Engine::with_config(self.index.for_one_call(self.policy.config()?))?;
        let mut tools = Tools::new(engine).with_settings(self.settings.settings());
        if let Some(path) = &self.catalog {
            tools = catalog::with_search_only(tools, catalog::load(path)?);
        }
        let allow = self.allow_once.into_iter().flat_map(std::path::absolute).collect();
        Ok((tools, CallOptions { allow, ..CallOptions::default() }))
    }
}

pub(crate) fn run(args: Args) -> CommandResult {
    let arguments = if args.arguments == "-" { stdin::text()? } else { args.arguments }.into();
    let tools = args.tools.into_tools();
    if args.paths_outside {
        let (tools, options) = tools?;
        let paths = tools.paths_outside(&args.tool, &arguments, &options)?;
        let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        writeln!(io::stdout(), "{}", json!(paths))?;
        return Ok(Status::Success);
    }
    let result = match tools {
        Ok((tools, options)) => tools.call_with(&args.tool, &arguments, &options),
        Err(error) => ToolResult::from(error),
    };
    if args.lines {
        let mut printed = json!(result);
        printed["data"] = json!(result.data.to_form(true));
        writeln!(io::stdout(), "{printed}")?;
    } else if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&result)?)?;
    } else {
        writeln!(io::stdout(), "{}", result.text)?;
    }
    Ok(if result.is_error { Status::Failed } else { Status::Success })
}

pub(crate) fn respond(args: RespondArgs) -> CommandResult {
    let (tools, options) = args.tools.into_tools()?;
    let reply = serde_json::from_str(&stdin::text()?).map_err(|error| {
        Error::new(
            ErrorKind::InvalidArgument,
            format!("the reply on standard input is not JSON: {error}"),
        )
    })?;
    let messages = tools.respond_with(args.format.format(), &reply, &options)?;
    writeln!(io::stdout(), "{}", serde_json::to_string(&messages)?)?;
    Ok(Status::Success)
}

pub(crate) fn has_stamp(args: HasStampArgs) -> CommandResult {
    let (tools, options) = args.tools.into_tools()?;
    let is_same = tools.has_stamp(&args.path, &args.stamp, &options)?;
    Ok(if is_same { Status::Success } else { Status::NothingFound })
}

pub(crate) fn print_tools(args: ToolsArgs) -> CommandResult {
    let mut tools = Tools::new(Engine::new(".")?).with_settings(args.settings.settings());
    if let Some(path) = &args.catalog {
        tools = catalog::with_search_only(tools, catalog::load(path)?);
    } else if args.servers.is_some() {
        tools = catalog::with_search_only(tools, Catalog::default());
    }
    let definitions = tools.definitions(args.format.format());
    writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&definitions)?)?;
    Ok(Status::Success)
}

/// Answers the turn on standard input.
pub(crate) fn serve_remote() -> CommandResult {
    let output = fossick::remote::serve(&stdin::text()?, |config| fossick::Config {
        index_dir: config.index_dir.clone().or_else(crate::shim::index_dir),
        update_cache: false,
        ..config
    });
    io::stdout().write_all(output.as_bytes())?;
    Ok(Status::Success)
}
