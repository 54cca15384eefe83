//! The flags that set what the grep tool's answers hold.

use fossick::Tools;

#[derive(clap::Args)]
pub(crate) struct GrepSettingsArgs {
    /// Do not say which definition each of grep's hits is in
    #[arg(long)]
    no_label_definitions: bool,
    /// Do not show the definitions around grep's hits when there are at most three
    #[arg(long)]
    no_expand_definitions: bool,
    /// Let grep show lines when a call gives no output_mode
    #[arg(long)]
    content_by_default: bool,
}

impl GrepSettingsArgs {
    pub(crate) fn apply(&self, tools: Tools) -> Tools {
        tools
            .with_label_definitions(!self.no_label_definitions)
            .with_expand_definitions(!self.no_expand_definitions)
            .with_content_by_default(self.content_by_default)
    }
}
