//! Compiled languages in which every definition has a keyword.

use super::{BACKTICK, DOUBLE, LIKE_C, SINGLE, TRIPLE};
use crate::Kind;
use crate::syntax::{BlockComments, Blocks, Escape, Exports, Form, Literal, Role, Syntax};

pub(crate) const GO: Syntax = Syntax {
    quotes: &[DOUBLE, SINGLE, BACKTICK.multiline().escape(Escape::None)],
    blocks: Blocks::BracesAndLines,
    keywords: &[
        (Role::Defines(Kind::Function), "func"),
        (Role::Defines(Kind::Type), "type"),
        (Role::Test, "Run"),
        (Role::Variable, "const var"),
        (Role::BeforeType, "struct interface"),
    ],
    forms: &[Form::Receivers],
    exports: Exports::Capitalized,
    ..LIKE_C
};

pub(crate) const KOTLIN: Syntax = Syntax {
    block_comments: BlockComments::Nested,
    quotes: &[
        TRIPLE.escape(Escape::None).opened_by("$$\"\"\"").code("$${"),
        DOUBLE.opened_by("$$\"").code("$${"),
        TRIPLE.escape(Escape::None).code("${"),
        DOUBLE.code("${"),
        SINGLE,
        BACKTICK,
    ],
    blocks: Blocks::BracesAndLines,
    keywords: &[
        (Role::Defines(Kind::Function), "fun"),
        (Role::Defines(Kind::Class), "class object"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Interface), "interface"),
        (Role::Alias, "typealias"),
        (Role::Constructor, "constructor"),
        (
            Role::Modifier,
            "public private protected internal open abstract final override sealed data inner \
             value annotation companion inline suspend operator infix tailrec external expect actual \
             const lateinit",
        ),
        (Role::Variable, "val var"),
        (Role::Continues, "else catch finally where"),
    ],
    forms: &[Form::Properties, Form::BuildBlocks],
    constants: "val",
    ..LIKE_C
};

pub(crate) const RUST: Syntax = Syntax {
    block_comments: BlockComments::Nested,
    quotes: &[DOUBLE.multiline(), SINGLE],
    literals: &[Literal::Rust],
    keywords: &[
        (Role::Defines(Kind::Function), "fn"),
        (Role::Defines(Kind::Struct), "struct union"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Trait), "trait"),
        (Role::Defines(Kind::Type), "type"),
        (Role::Defines(Kind::Module), "mod"),
        (Role::Defines(Kind::Impl), "impl"),
        (Role::Defines(Kind::Macro), "macro_rules"),
        (Role::Modifier, "pub async unsafe safe extern default auto"),
        (Role::Variable, "let const static"),
        (Role::Clause, "where"),
    ],
    forms: &[Form::Macros],
    exports: Exports::With("pub"),
    ..LIKE_C
};

pub(crate) const SCALA: Syntax = Syntax {
    block_comments: BlockComments::Nested,
    quotes: &[TRIPLE.escape(Escape::None), DOUBLE, SINGLE, BACKTICK],
    name_bytes: "$",
    literals: &[Literal::Scala],
    blocks: Blocks::BracesAndLines,
    keywords: &[
        (Role::Defines(Kind::Function), "def"),
        (Role::Defines(Kind::Class), "class"),
        (Role::Defines(Kind::Module), "object"),
        (Role::Defines(Kind::Trait), "trait"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Type), "type"),
        (
            Role::Modifier,
            "private protected abstract final sealed override implicit lazy case package inline \
             opaque open transparent infix",
        ),
        (Role::Variable, "val var given"),
        (Role::Continues, "extends with else catch finally yield end"),
    ],
    forms: &[Form::OptionalBrackets],
    constants: "val given",
    ..LIKE_C
};

pub(crate) const SWIFT: Syntax = Syntax {
    block_comments: BlockComments::Nested,
    quotes: &[TRIPLE.code("\\("), DOUBLE.code("\\("), BACKTICK],
    literals: &[Literal::Swift],
    blocks: Blocks::BracesAndLines,
    keywords: &[
        (Role::Defines(Kind::Function), "func"),
        (Role::Defines(Kind::Class), "class actor"),
        (Role::Defines(Kind::Struct), "struct"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Interface), "protocol"),
        (Role::Defines(Kind::Impl), "extension"),
        (Role::Alias, "typealias"),
        (Role::Constructor, "init deinit subscript"),
        (
            Role::Modifier,
            "public private fileprivate internal package open static final override required \
             convenience mutating nonmutating nonisolated indirect dynamic distributed lazy weak \
             unowned",
        ),
        (Role::Variable, "let var case"),
        (Role::Continues, "where throws rethrows async"),
    ],
    forms: &[Form::Properties],
    constants: "let",
    exports: Exports::Without("private fileprivate"),
    ..LIKE_C
};

pub(crate) const ZIG: Syntax = Syntax {
    // Each line of a long string is as good as a comment.
    line_comment: &["//", "\\\\"],
    block_comments: BlockComments::None,
    keywords: &[
        (Role::Defines(Kind::Function), "fn"),
        (Role::Defines(Kind::Test), "test"),
        (Role::Modifier, "pub export extern inline noinline threadlocal packed"),
        (Role::Variable, "const var"),
        (Role::BeforeType, "struct union enum opaque error"),
    ],
    forms: &[Form::TypeValues],
    exports: Exports::With("pub export"),
    ..LIKE_C
};
