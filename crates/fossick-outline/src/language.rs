//! Which language a file is in.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use crate::syntax::Syntax;
use crate::tables;

/// A language whose definitions can be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C.
    C,
    /// C++, and any `.h` file.
    Cpp,
    /// C#.
    CSharp,
    /// Go.
    Go,
    /// Java.
    Java,
    /// JavaScript, with JSX.
    JavaScript,
    /// Kotlin.
    Kotlin,
    /// Markdown.
    Markdown,
    /// PHP.
    Php,
    /// Python.
    Python,
    /// Ruby.
    Ruby,
    /// Rust.
    Rust,
    /// sh, bash and their like.
    Shell,
    /// Swift.
    Swift,
    /// TypeScript with JSX.
    Tsx,
    /// TypeScript without JSX, where `<T>x` is a cast.
    TypeScript,
    /// The scripts of an Astro component.
    Astro,
    /// Dart.
    Dart,
    /// Elixir.
    Elixir,
    /// JSON, with or without comments.
    Json,
    /// Lua.
    Lua,
    /// Protocol Buffers.
    Protobuf,
    /// Scala.
    Scala,
    /// SQL.
    Sql,
    /// The scripts of a Svelte component.
    Svelte,
    /// Terraform, and other HCL.
    Terraform,
    /// TOML.
    Toml,
    /// The scripts of a Vue component.
    Vue,
    /// YAML.
    Yaml,
    /// Zig.
    Zig,
}

/// Each language's extensions or whole file names, and its interpreters.
const NAMES: &[(Language, &str, &str)] = &[
    (Language::C, "c", ""),
    (Language::Cpp, "h cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh", ""),
    (Language::CSharp, "cs csx", ""),
    (Language::Go, "go", ""),
    (Language::Java, "java", ""),
    (Language::JavaScript, "js jsx mjs cjs", "node nodejs"),
    (Language::Kotlin, "kt kts", "kotlin"),
    (Language::Markdown, "md markdown mdx", ""),
    (Language::Php, "php phtml", "php"),
    (Language::Python, "py pyi pyw", "python pypy uv"),
    (Language::Ruby, "rb rake gemspec ru Rakefile Gemfile", "ruby"),
    (Language::Rust, "rs", ""),
    (Language::Shell, "sh bash zsh ksh .bashrc .zshrc .profile", "sh bash dash ash ksh zsh"),
    (Language::Swift, "swift", "swift"),
    (Language::Tsx, "tsx", ""),
    (Language::TypeScript, "ts mts cts", "deno bun tsx ts-node"),
    (Language::Astro, "astro", ""),
    (Language::Dart, "dart", "dart"),
    (Language::Elixir, "ex exs", "elixir"),
    (Language::Json, "json jsonc json5", ""),
    (Language::Lua, "lua", "lua luajit"),
    (Language::Protobuf, "proto", ""),
    (Language::Scala, "scala sc sbt", "scala"),
    (Language::Sql, "sql", ""),
    (Language::Svelte, "svelte", ""),
    (Language::Terraform, "tf tfvars hcl", ""),
    (Language::Toml, "toml", ""),
    (Language::Vue, "vue", ""),
    (Language::Yaml, "yaml yml", ""),
    (Language::Zig, "zig", ""),
];

/// Linux reads no more of a `#!` line.
const SHEBANG_BYTES: usize = 256;

/// A grep looks up each file that it opens.
static BY_NAME: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
    let mut by_name = HashMap::new();
    for &(language, names, _) in NAMES {
        by_name.extend(names.split(' ').map(|name| (name, language)));
    }
    by_name
});

impl Language {
    pub(crate) const COUNT: usize = NAMES.len();

    /// Every language.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|&(language, ..)| language)
    }

    /// The language that a file's name stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        let name = match path.extension() {
            Some(extension) => extension.to_str()?.to_ascii_lowercase(),
            // A script named `go` is not in Go.
            None => {
                path.file_name()?.to_str().filter(|it| !it.starts_with(char::is_lowercase))?.into()
            }
        };
        BY_NAME.get(&*name).copied()
    }

    /// The language that the `#!` line at the start of `text` names.
    pub fn of_shebang(text: &[u8]) -> Option<Self> {
        let text = crate::outline::without_bom(text);
        let start = text[..text.len().min(SHEBANG_BYTES)].strip_prefix(b"#!")?;
        let line = String::from_utf8_lossy(start.split(|&byte| byte == b'\n').next()?);
        let program = line
            .split_whitespace()
            .filter(|word| !word.starts_with('-') && !word.contains('='))
            .filter_map(|word| word.rsplit('/').next())
            .find(|&word| word != "env")?
            .trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
        let row =
            NAMES.iter().find(|(.., names)| names.split_whitespace().any(|it| it == program))?;
        Some(row.0)
    }

    /// The language of a file, by its name or else by its `#!` line.
    pub fn of_file(path: &Path, text: &[u8]) -> Option<Self> {
        Self::of_path(path).or_else(|| Self::of_shebang(text))
    }

    /// Markdown and YAML are read line by line, and a component by the table of its scripts.
    pub(crate) fn syntax(self) -> Option<&'static Syntax> {
        Some(match self {
            Self::C => &tables::C,
            Self::Cpp => &tables::CPP,
            Self::CSharp => &tables::C_SHARP,
            Self::Go => &tables::GO,
            Self::Java => &tables::JAVA,
            Self::JavaScript | Self::Tsx => &tables::JAVASCRIPT,
            Self::Kotlin => &tables::KOTLIN,
            Self::Markdown | Self::Yaml | Self::Astro | Self::Svelte | Self::Vue => return None,
            Self::Php => &tables::PHP,
            Self::Python => &tables::PYTHON,
            Self::Ruby => &tables::RUBY,
            Self::Rust => &tables::RUST,
            Self::Shell => &tables::SHELL,
            Self::Swift => &tables::SWIFT,
            Self::TypeScript => &tables::TYPESCRIPT,
            Self::Dart => &tables::DART,
            Self::Elixir => &tables::ELIXIR,
            Self::Json => &tables::JSON,
            Self::Lua => &tables::LUA,
            Self::Protobuf => &tables::PROTOBUF,
            Self::Scala => &tables::SCALA,
            Self::Sql => &tables::SQL,
            Self::Terraform => &tables::TERRAFORM,
            Self::Toml => &tables::TOML,
            Self::Zig => &tables::ZIG,
        })
    }
}
