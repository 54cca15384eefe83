//! What a host asks for: an engine's settings, and each kind of call. These are plain data.

mod config;
mod documents;
mod emulation;
mod formatter;
mod glob;
mod grep;
mod system;

pub use config::{AgentIgnore, Config};
pub use documents::{DocumentKind, DocumentText, Documents, Extractor, Marks};
#[doc(hidden)]
pub use emulation::{Emulation, FileRules, IgnoreSources, TextRules};
#[doc(hidden)]
pub use formatter::Formatter;
pub use fossick_text::Passages;
pub use glob::{Glob, Ignored, Sort};
#[doc(hidden)]
pub use grep::Excerpts;
pub use grep::{BinaryFiles, Case, FileChoice, FileTime, Grep, GrepOutput};
#[doc(hidden)]
pub use system::is_too_broad_for_root;
