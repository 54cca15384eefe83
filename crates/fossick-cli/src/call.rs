//! `fossick call` and `fossick tools`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fossick::{Catalog, Engine, Error, ErrorKind, Format, ToolResult, ToolSpec, Tools};
use fossick_text::{Encoding, decode_file};

use crate::budget::BudgetArgs;
use crate::confined::PolicyArgs;
use crate::grep_settings::GrepSettingsArgs;
use crate::index::UseArgs;
use crate::{CommandResult, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// grep, glob, read_file, or with --catalog, search_tool
    tool: String,
    /// The tool's arguments, as a JSON object
    #[arg(value_name = "ARGS_JSON")]
    arguments: String,
    /// Print one JSON object: is_error, text, summary, images and data
    #[arg(long)]
    json: bool,
    /// Tools for search_tool to find: a JSON array of {server, name, description, inputSchema}
    #[arg(long, value_name = "FILE")]
    catalog: Option<PathBuf>,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    index: UseArgs,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    grep: GrepSettingsArgs,
}

#[derive(clap::Args)]
pub(crate) struct ToolsArgs {
    /// Whose shape to print them in
    #[arg(long, default_value = "mcp")]
    format: Shape,
    /// The name of the host's sub-agent tool, for open-ended searches
    #[arg(long, value_name = "TOOL")]
    subagent: Option<String>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    grep: GrepSettingsArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shape {
    Mcp,
    Anthropic,
    Openai,
    OpenaiResponses,
    Gemini,
    GeminiInteractions,
}

pub(crate) fn run(args: Args) -> CommandResult {
    let result = match tools(args.policy, &args.index, args.catalog.as_deref()) {
        Ok(tools) => {
            let tools = args.grep.apply(tools).with_budget(args.budget.budget());
            tools.call(&args.tool, &args.arguments.into())
        }
        Err(error) => ToolResult::from(error),
    };
    let printed = if args.json { serde_json::to_string(&result)? } else { result.text };
    writeln!(io::stdout(), "{printed}")?;
    Ok(if result.is_error { Status::Failed } else { Status::Success })
}

fn tools(policy: PolicyArgs, index: &UseArgs, catalog: Option<&Path>) -> Result<Tools, Error> {
    let search_secrets = policy.search_secrets;
    let engine = Engine::with_config(index.for_one_call(policy.config()?))?;
    let tools = Tools::new(engine).with_search_secrets(search_secrets);
    match catalog {
        Some(path) => Ok(with_search_only_catalog(tools, load_catalog(path)?)),
        None => Ok(tools),
    }
}

pub(crate) fn print_tools(args: ToolsArgs) -> CommandResult {
    let tools = args.grep.apply(Tools::new(Engine::new(".")?)).with_budget(args.budget.budget());
    let mut tools = with_search_only_catalog(tools, Catalog::default());
    if let Some(subagent) = args.subagent {
        tools = tools.with_subagent(subagent);
    }
    let definitions = tools.definitions(match args.format {
        Shape::Mcp => Format::Mcp,
        Shape::Anthropic => Format::Anthropic,
        Shape::Openai => Format::OpenAi,
        Shape::OpenaiResponses => Format::OpenAiResponses,
        Shape::Gemini => Format::Gemini,
        Shape::GeminiInteractions => Format::GeminiInteractions,
    });
    writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&definitions)?)?;
    Ok(Status::Success)
}

/// Adds a catalog whose tools can be found but not called, since no server is running.
fn with_search_only_catalog(tools: Tools, catalog: Catalog) -> Tools {
    tools.with_catalog(catalog, |tool, _, _| {
        let name = &tool.qualified_name;
        let message = format!("{name} is only listed; `fossick mcp --servers` runs such tools");
        Error::new(ErrorKind::Unavailable, message).into()
    })
}

fn load_catalog(path: &Path) -> Result<Catalog, Error> {
    #[derive(serde::Deserialize)]
    struct Listed {
        server: String,
        #[serde(flatten)]
        tool: ToolSpec,
    }
    let invalid = |why: String| Error::new(ErrorKind::InvalidArgument, format!("{path:?}: {why}"));
    let bytes = std::fs::read(path).map_err(|error| invalid(error.to_string()))?;
    let listed: Vec<Listed> = serde_json::from_str(&decode_file(&bytes, Encoding::UTF_8))
        .map_err(|error| invalid(error.to_string()))?;

    let mut servers = BTreeMap::<_, Vec<_>>::new();
    for Listed { server, tool } in listed {
        servers.entry(server).or_default().push(tool);
    }
    let catalog = Catalog::default();
    for (server, tools) in servers {
        catalog.set_server(&server, tools);
    }
    Ok(catalog)
}
