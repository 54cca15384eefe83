//! The clients that take less than the default budget. Each is known by the name that it gives.

use std::borrow::Cow;

use fossick::{Budget, Tools};

/// VS Code gives its product's name, which has ` - Insiders` or the like after it in other builds.
const VS_CODE_NAMES: [&str; 3] = ["Visual Studio Code", "Code - OSS", "VSCodium"];
/// VS Code writes a longer text to a file, and gives the model only that file's path.
const VS_CODE_TEXT_BYTES: usize = 8192;

const CLAUDE_CODE_NAME: &str = "claude-code";
/// Claude Code counts images against its 25,000 tokens, at 1,600 each, and drops those past that.
const CLAUDE_CODE_IMAGES: usize = 15;

/// `tools`, with the limits of the client called `name` wherever the host has left the default.
pub(crate) fn tools_for<'a>(name: &str, tools: &'a Tools) -> Cow<'a, Tools> {
    let (settings, default) = (tools.settings(), Budget::default());
    let mut budget = settings.budget.unwrap_or(default);
    let is_length_set = budget.chars != default.chars
        || budget.text_bytes.is_some()
        || settings.text_bytes.is_some();
    if VS_CODE_NAMES.iter().any(|start| name.starts_with(start)) && !is_length_set {
        budget.text_bytes = Some(VS_CODE_TEXT_BYTES);
    } else if name == CLAUDE_CODE_NAME && budget.images == default.images {
        budget.images = CLAUDE_CODE_IMAGES;
    } else {
        return Cow::Borrowed(tools);
    }
    Cow::Owned(tools.clone().with_budget(budget))
}
