//! The flags that set how much one answer holds.

use fossick::Budget;

#[derive(clap::Args)]
pub(crate) struct BudgetArgs {
    /// The most tokens of text in one answer
    #[arg(long, value_name = "N", default_value_t = Budget::default().tokens)]
    max_tokens: usize,
    /// The most characters of text in one answer [default: 39000; for `read`, 50000]
    #[arg(long, value_name = "N")]
    max_chars: Option<usize>,
    /// The most bytes of text in one answer, as JSON [default: 47000, up to 39000 characters]
    #[arg(long, value_name = "N")]
    max_text_bytes: Option<usize>,
    /// The most bytes of text and images in one answer, as JSON [default: 500000; for `read`, 8000000]
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    /// The most images in one answer
    #[arg(long, value_name = "N", default_value_t = Budget::default().images)]
    max_images: usize,
    /// The model cannot see images: give none, and give PDFs as text
    #[arg(long)]
    no_vision: bool,
}

impl BudgetArgs {
    /// The budget of a tool's answer.
    pub(crate) fn budget(&self) -> Budget {
        self.applied_to(Budget::default())
    }

    pub(crate) fn applied_to(&self, defaults: Budget) -> Budget {
        Budget {
            tokens: self.max_tokens,
            chars: self.max_chars.unwrap_or(defaults.chars),
            text_bytes: self.max_text_bytes,
            bytes: self.max_bytes.unwrap_or(defaults.bytes),
            images: self.max_images,
            vision: !self.no_vision,
        }
    }
}
