//! What an outline is made of.

/// A function, a type, a module, a variable, a test block or a section.
///
/// Lines count from 1, and only `\n` ends one. The texts are the file's own, with invalid UTF-8
/// replaced. They hold no line feed, but are not escaped. A long one is cut with `…`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Definition {
    /// The bare name. For a test block, a callback or a section it is the title, and for an `impl` the type.
    pub name: String,
    /// What is defined.
    pub kind: Kind,
    /// The line that holds the name.
    pub line: u64,
    /// The first line, with the comments, attributes and decorators above.
    pub start: u64,
    /// The last line.
    pub end: u64,
    /// How many definitions hold this one.
    pub depth: usize,
    /// The index, in [`Outline::definitions`](crate::Outline::definitions), of the one that holds it.
    pub parent: Option<usize>,
    /// The name after those of its parents and its receiver, as in `Conn.serve`. A title follows
    /// ` > ` instead of a dot. A callback has the function that is called, as in `post /boats`.
    pub qualified: String,
    /// The text before the body, on one line, without its comments.
    pub signature: String,
    /// Whether an outline should list it. It is false only for a constant or a variable that is not
    /// exported and takes one line, and for a `#define` with no value.
    pub is_listed: bool,
    /// Whether its name is free text.
    pub(crate) has_title: bool,
}

/// What a [`Definition`] defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A function that belongs to no type.
    Function,
    /// A function of a type or an object, or a constructor.
    Method,
    /// A class, a record, an actor or a Kotlin object.
    Class,
    /// A struct, a union, a message or a table.
    Struct,
    /// An enum.
    Enum,
    /// An interface or a protocol.
    Interface,
    /// A trait.
    Trait,
    /// Any other type, such as an alias.
    Type,
    /// A module or a namespace.
    Module,
    /// A Rust `impl`, or a Swift extension.
    Impl,
    /// A Rust macro, or a `#define`.
    Macro,
    /// A block such as `it("…")` or `describe("…")`.
    Test,
    /// A Markdown heading, with the text under it.
    Section,
    /// A constant of a file, a module or a type.
    Constant,
    /// A variable at the top level of a file or a module.
    Variable,
    /// A property with a body, or a key in a data file.
    Property,
    /// What C or C++ defines elsewhere, or an object such as SQL's index and Terraform's resource.
    Declaration,
}

impl Kind {
    pub(crate) fn has_methods(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Struct | Self::Enum | Self::Interface | Self::Trait | Self::Impl
        )
    }

    pub(crate) fn is_variable(self) -> bool {
        matches!(self, Self::Constant | Self::Variable)
    }

    /// The variant's name in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Method => "method",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Type => "type",
            Self::Module => "module",
            Self::Impl => "impl",
            Self::Macro => "macro",
            Self::Test => "test",
            Self::Section => "section",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Property => "property",
            Self::Declaration => "declaration",
        }
    }
}
