//! What a host asks for: an engine's settings, and each kind of call. These are plain data.

mod config;
mod documents;
mod glob;
mod grep;

pub use config::{AgentIgnore, Config};
pub use documents::{DocumentKind, DocumentText, Documents, Extractor, Marks};
pub use fossick_text::Passages;
pub use glob::{Glob, Ignored, Sort};
pub use grep::{BinaryFiles, Case, FileChoice, FileTime, Grep, GrepOutput};
