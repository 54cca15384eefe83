//! What a host can change about the tools.

use serde::{Deserialize, Serialize};

use crate::Budget;

/// The settings of [`Tools`](crate::Tools). Start from the default, and set what differs. With
/// serde, any field may be left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ToolSettings {
    /// The host's sub-agent tool, which the descriptions recommend for open-ended searches.
    pub subagent: Option<String>,
    /// The most that one answer of any tool holds. Default: [`Budget::default`].
    pub budget: Option<Budget>,
    /// The most bytes in the text of one search. Default: 40,000.
    pub text_bytes: Option<usize>,
    /// The most characters that grep shows of one line. Default: 500.
    pub line_chars: usize,
    /// Whether grep searches well-known secret files, such as `.env`, that a call does not name.
    pub search_secrets: bool,
    /// Whether grep says which definition each hit is in. Default: `true`.
    pub label_definitions: bool,
    /// Whether grep shows the code around its likeliest hits.
    /// Default: `true`.
    pub expand_definitions: bool,
    /// Whether grep's default `output_mode` is `content`, and not `files_with_matches`.
    pub content_by_default: bool,
    /// Whether the model knows the root as `/`, so that it may write `/src` for `src`. Results stay relative.
    pub virtual_root: bool,
}

impl Default for ToolSettings {
    fn default() -> Self {
        Self {
            subagent: None,
            budget: None,
            text_bytes: None,
            line_chars: 500,
            search_secrets: false,
            label_definitions: true,
            expand_definitions: true,
            content_by_default: false,
            virtual_root: false,
        }
    }
}
