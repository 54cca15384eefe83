//! A document is a tool with its terms counted. It is made once, and reused by each rebuild of the
//! index.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::schema::parameter_text;
use super::terms::{Analyser, Term, clip};
use super::tool::{CatalogTool, ToolSpec};

/// How much of a tool's or a server's name is indexed. MCP advises at most 128 characters, and a
/// tool with a longer name can still be called.
pub(super) const MAX_NAME_BYTES: usize = 256;

/// How much of a tool's description is indexed. The start says what the tool is for, and the rest
/// of so long a text is a manual.
const MAX_DESCRIPTION_BYTES: usize = 8192;

/// One value for each searched field of a tool: its name, server, description and parameters, in
/// that order.
pub(super) type PerField<T> = [T; 4];

pub(super) struct Document {
    pub(super) tool: Arc<CatalogTool>,
    /// How often each term occurs in each of the tool's fields. A count stops at 255, long after
    /// more would stop raising the score.
    pub(super) counts: Box<[(Term, PerField<u8>)]>,
    /// How many terms each of the tool's fields has, repeats included.
    pub(super) lengths: PerField<u32>,
}

/// Counts the terms of each of a server's tools. Of several tools with one name, only the first is
/// kept.
pub(super) fn analyse_server(server: &str, specs: Vec<ToolSpec>) -> Vec<Document> {
    let mut analyser = Analyser::default();
    let mut names = HashSet::default();
    let mut documents = Vec::new();
    for spec in specs {
        if names.insert(spec.name.clone()) {
            documents.push(analyse(CatalogTool::new(server, spec), &mut analyser));
        }
    }
    documents
}

fn analyse(tool: CatalogTool, analyser: &mut Analyser) -> Document {
    let texts: PerField<&str> = [
        clip(&tool.name, MAX_NAME_BYTES),
        clip(&tool.server, MAX_NAME_BYTES),
        clip(&tool.description, MAX_DESCRIPTION_BYTES),
        &parameter_text(&tool.input_schema),
    ];
    let mut counts = HashMap::<Term, PerField<u8>>::default();
    let mut lengths = PerField::default();
    for (field, text) in texts.into_iter().enumerate() {
        analyser.for_each_term(text, |term| {
            let count = &mut counts.entry(term).or_default()[field];
            *count = count.saturating_add(1);
            lengths[field] += 1;
        });
    }
    // Whole names are indexed to be looked up, not scored, so they belong to no field.
    for name in [&tool.name, &tool.qualified_name] {
        counts.entry(Term::of_name(name)).or_default();
    }
    Document { tool: Arc::new(tool), counts: counts.into_iter().collect(), lengths }
}
