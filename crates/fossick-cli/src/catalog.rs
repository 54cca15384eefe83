//! `--catalog`: tools that `search_tool` can find, but that no server is running.

use std::collections::BTreeMap;
use std::path::Path;

use fossick::{Catalog, Error, ErrorKind, ToolSpec, Tools};
use fossick_text::{Encoding, decode_file, shown_path};

/// Adds a catalog whose tools can be found but not called.
pub(crate) fn with_search_only(tools: Tools, catalog: Catalog) -> Tools {
    tools.with_catalog(catalog, |tool, _, _| {
        let name = &tool.qualified_name;
        let message = format!("{name} is only listed; `fossick mcp --servers` runs such tools");
        Error::new(ErrorKind::Unavailable, message).into()
    })
}

pub(crate) fn load(path: &Path) -> Result<Catalog, Error> {
    #[derive(serde::Deserialize)]
    struct Listed {
        server: String,
        #[serde(flatten)]
        tool: ToolSpec,
    }
    let invalid = |why: String| {
        Error::new(ErrorKind::InvalidArgument, format!("{:?}: {why}", shown_path(path)))
    };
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
