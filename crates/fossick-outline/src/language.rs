//! Which language a file is in.

use std::path::Path;

/// A language whose definitions can be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Go.
    Go,
    /// JavaScript, with JSX.
    JavaScript,
    /// Markdown.
    Markdown,
    /// Python.
    Python,
    /// Rust.
    Rust,
    /// TypeScript, without JSX.
    TypeScript,
}

impl Language {
    /// The language that a file's name stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "go" => Some(Self::Go),
            "js" | "jsx" | "mjs" => Some(Self::JavaScript),
            "md" => Some(Self::Markdown),
            "py" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            "ts" | "tsx" => Some(Self::TypeScript),
            _ => None,
        }
    }

    /// The language that the `#!` line at the start of `text` names.
    pub fn of_shebang(text: &[u8]) -> Option<Self> {
        let line = text.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        memchr::memmem::find(line, b"python").map(|_| Self::Python)
    }

    /// The language of a file, by its name or else by its `#!` line.
    pub fn of_file(path: &Path, text: &[u8]) -> Option<Self> {
        Self::of_path(path).or_else(|| Self::of_shebang(text))
    }
}
