//! The flags that set how much one answer holds.

use fossick::Budget;

#[derive(clap::Args)]
pub(crate) struct BudgetArgs {
    /// The most tokens of text in one answer
    #[arg(long, value_name = "N", default_value_t = Budget::default().tokens)]
    max_tokens: usize,
    /// The most characters of text in one answer
    #[arg(long, value_name = "N", default_value_t = Budget::default().chars)]
    max_chars: usize,
    /// The most bytes of text in one answer, as JSON [default: 47000, unless --max-chars is raised]
    #[arg(long, value_name = "N")]
    max_text_bytes: Option<usize>,
    /// The most bytes of text and images in one answer, as JSON
    #[arg(long, value_name = "N", default_value_t = Budget::default().bytes)]
    max_bytes: usize,
    /// The most images in one answer
    #[arg(long, value_name = "N", default_value_t = Budget::default().images)]
    max_images: usize,
    /// The model cannot see images: give none, and give PDFs as text
    #[arg(long)]
    no_vision: bool,
}

impl BudgetArgs {
    pub(crate) fn budget(&self) -> Budget {
        Budget {
            tokens: self.max_tokens,
            chars: self.max_chars,
            text_bytes: self.max_text_bytes,
            bytes: self.max_bytes,
            images: self.max_images,
            vision: !self.no_vision,
        }
    }
}
