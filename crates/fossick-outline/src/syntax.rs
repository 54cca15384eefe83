//! The form of a language's table.

use crate::Kind;

/// All that the scanner knows of one language. Each list of words is separated by spaces.
pub(crate) struct Syntax {
    pub line_comment: &'static [&'static str],
    pub block_comments: BlockComments,
    /// The first that fits is taken, so `"""` comes before `"`.
    pub quotes: &'static [Quote],
    /// What a name may hold besides letters, digits and `_`.
    pub name_bytes: &'static str,
    pub literals: &'static [Literal],
    pub blocks: Blocks,
    pub keywords: &'static [(Role, &'static str)],
    pub forms: &'static [Form],
    /// The words that make a variable a constant. If there are none, a name in capitals does.
    pub constants: &'static str,
    pub exports: Exports,
}

impl Syntax {
    pub(crate) fn has(&self, form: Form) -> bool {
        self.forms.contains(&form)
    }

    /// Whether brackets or indentation show where a part ends, and each literal can be read from its
    /// first byte and the one token before it. A here document cannot, since it starts at the end of
    /// its line.
    pub(crate) fn can_be_skimmed(&self) -> bool {
        let has_heredocs =
            |it: &Literal| matches!(it, Literal::Php | Literal::Shell | Literal::Heredocs);
        self.blocks != Blocks::End
            && !self.has(Form::Keys)
            && !self.literals.iter().any(has_heredocs)
    }
}

/// Which variables other files can use.
#[derive(Clone, Copy)]
pub(crate) enum Exports {
    /// Those with one of these words before their name.
    With(&'static str),
    /// Those with none of these words.
    Without(&'static str),
    Capitalized,
    /// Those that are not indented, and do not start with `_`.
    NoUnderscore,
}

/// Whether `/* */` is a comment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockComments {
    None,
    Flat,
    Nested,
}

/// One way to write a string.
#[derive(Clone, Copy)]
pub(crate) struct Quote {
    pub open: &'static str,
    pub close: &'static str,
    pub escape: Escape,
    pub multiline: bool,
    /// What starts code inside the string. Its last byte is a bracket.
    pub code: Option<&'static str>,
}

impl Quote {
    /// A string of one line, with backslash escapes.
    pub(crate) const fn new(mark: &'static str) -> Self {
        Self { open: mark, close: mark, escape: Escape::Backslash, multiline: false, code: None }
    }

    pub(crate) const fn opened_by(self, open: &'static str) -> Self {
        Self { open, ..self }
    }

    pub(crate) const fn multiline(self) -> Self {
        Self { multiline: true, ..self }
    }

    pub(crate) const fn escape(self, escape: Escape) -> Self {
        Self { escape, ..self }
    }

    pub(crate) const fn code(self, open: &'static str) -> Self {
        Self { code: Some(open), ..self }
    }
}

/// How a string holds its own closing mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Escape {
    None,
    Backslash,
    Doubled,
}

/// Text that is not code, and that a [`Quote`] cannot describe.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Literal {
    /// Lines such as `#if`.
    Directives,
    /// `R"x(…)x"`, and `1'000`.
    Cpp,
    /// `r#"…"#`, and `'a` as a lifetime.
    Rust,
    /// `#"…"#`.
    Swift,
    /// `/…/`.
    Regex,
    /// `<a>…</a>`.
    Jsx,
    /// `%w[…]`, `?x`, `$'`, `<<~END` and `=begin`.
    Ruby,
    /// `<<<END`, and all that is outside `<?php … ?>`.
    Php,
    /// `<<END`, `${…}`, `((…))` and `\x`.
    Shell,
    /// `s"${…}"`, `'symbol` and `'{…}`.
    Scala,
    /// `<<END`.
    Heredocs,
    /// `~r/…/`, `?x`, and names that end with `?` or `!`.
    Elixir,
    /// `[==[…]==]`, also as a comment.
    LongBrackets,
    /// `r"…"`, which has no escapes.
    RawPrefix,
    /// `AS $tag$…$tag$`.
    Dollars,
}

impl Literal {
    /// The bytes that can start one, other than letters.
    pub(crate) fn first_bytes(self) -> &'static str {
        match self {
            Self::Directives | Self::Swift => "#",
            Self::Cpp | Self::RawPrefix => "",
            Self::Rust | Self::Scala => "'",
            Self::Regex => "/",
            Self::Jsx | Self::Heredocs => "<",
            Self::Elixir => "~?",
            Self::LongBrackets => "[",
            Self::Dollars => "$",
            Self::Ruby => "<%?$=`",
            Self::Php => "<?",
            Self::Shell => "<($",
        }
    }
}

/// What ends a body, and a definition that has none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blocks {
    /// `}`, or else `;`.
    Braces,
    /// `}`, or else `;` or the end of the line.
    BracesAndLines,
    /// The next line that is indented no further.
    Indentation,
    /// `end`, indented as the first line is.
    End,
}

/// What a word means to the scanner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Any word that is not in the table.
    Name,
    /// The name of a definition follows.
    Defines(Kind),
    /// Defines a type, if `=` follows the name.
    Alias,
    /// Defines a type, whose name comes last.
    Typedef,
    /// Is itself the name of a method, as `init` is.
    Constructor,
    /// Starts the name of an operator.
    Operator,
    /// Starts a test block.
    Test,
    /// Starts a block that is named as a test is, such as a task or a route.
    Callback,
    /// May come before a definition, or after a function's parameters.
    Modifier,
    /// Starts a list of types before or after a definition's name: `template`, `throws`, `where`.
    Clause,
    /// Declares a variable.
    Variable,
    /// A call of it defines a constant.
    Define,
    /// Starts a statement of SQL that names an object.
    Statement,
    /// Starts a statement that belongs to the definition below it, as `@doc` does.
    Annotation,
    /// A brace after it is part of a type, and is not a body.
    BeforeType,
    /// Goes on with the statement above, even at the start of a line.
    Continues,
    /// Opens a block in which `)` ends a pattern.
    Patterns,
    /// Closes a block.
    End,
    /// Is neither a function's name nor a type, and is not a value.
    Reserved,
}

/// A way of writing definitions that goes beyond a keyword, a name and a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// `int f() {`.
    TypeFirst,
    /// What has no body is only a declaration, and macros may stand around a name.
    Prototypes,
    /// `f() {` in a class or an object, and `f = () => …`.
    Script,
    /// `func (c *Conn) serve()`, and groups such as `type (…)`.
    Receivers,
    /// What is inside `name!(…)` is not code yet, unless it stands where an item does.
    Macros,
    /// `f() {` in a shell.
    Commands,
    /// `a = 1` declares a variable.
    Assignments,
    /// A member can have code that gets or sets it.
    Properties,
    /// `A.named(this.b) : c = 1;`, `int get size`, and functions with no return type.
    Constructors,
    /// `def size: Int`, and `class A:` with an indented body.
    OptionalBrackets,
    /// `def f, do: 1` has no `end`, and `@name 1` is a constant.
    OptionalEnd,
    /// `a.b = function`, and `function a:b()`.
    Fields,
    /// `const A = struct {`.
    TypeValues,
    /// `resource "type" "name" {`.
    Labels,
    /// `dependencies {` in a build script.
    BuildBlocks,
    /// The top two levels of keys are the definitions.
    Keys,
    /// `[table]` holds the keys below it.
    Tables,
}
