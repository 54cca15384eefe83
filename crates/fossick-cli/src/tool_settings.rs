//! The flags for the tools' settings.

use fossick::ToolSettings;

use crate::budget::BudgetArgs;

#[derive(clap::Args)]
pub(crate) struct ToolSettingsArgs {
    #[command(flatten)]
    budget: BudgetArgs,
    /// The most bytes in the text of one search [default: 40000]
    #[arg(long, value_name = "N")]
    text_bytes: Option<usize>,
    /// The most characters that grep shows of one line
    #[arg(long, value_name = "N", default_value_t = ToolSettings::default().line_chars)]
    line_chars: usize,
    /// Let grep's walks search well-known secret files, such as .env and id_rsa
    #[arg(long)]
    search_secrets: bool,
    /// Do not say which definition each of grep's hits is in
    #[arg(long)]
    no_label_definitions: bool,
    /// Do not show the code around grep's likeliest hits
    #[arg(long)]
    no_expand_definitions: bool,
    /// Let grep show lines when a call gives no output_mode
    #[arg(long)]
    content_by_default: bool,
    /// Let the model write /src for src, as if the root were /
    #[arg(long)]
    virtual_root: bool,
    /// The name of the host's sub-agent tool, for open-ended searches
    #[arg(long, value_name = "TOOL")]
    subagent: Option<String>,
}

impl ToolSettingsArgs {
    pub(crate) fn settings(self) -> ToolSettings {
        ToolSettings {
            subagent: self.subagent,
            budget: Some(self.budget.budget()),
            text_bytes: self.text_bytes,
            line_chars: self.line_chars,
            search_secrets: self.search_secrets,
            label_definitions: !self.no_label_definitions,
            expand_definitions: !self.no_expand_definitions,
            content_by_default: self.content_by_default,
            virtual_root: self.virtual_root,
        }
    }
}
