//! Scripting languages.

use super::{BACKTICK, DOUBLE, LIKE_C, SINGLE, TRIPLE};
use crate::Kind;
use crate::syntax::{BlockComments, Blocks, Escape, Exports, Form, Literal, Quote, Role, Syntax};

const HASH_COMMENTS: Syntax =
    Syntax { line_comment: &["#"], block_comments: BlockComments::None, constants: "", ..LIKE_C };

/// It knows types too, so it also serves for TSX and for Flow.
pub(crate) const JAVASCRIPT: Syntax =
    Syntax { literals: &[Literal::Regex, Literal::Jsx], ..TYPESCRIPT };

pub(crate) const TYPESCRIPT: Syntax = Syntax {
    quotes: &[DOUBLE, SINGLE, BACKTICK.multiline().code("${")],
    name_bytes: "$#",
    literals: &[Literal::Regex],
    blocks: Blocks::BracesAndLines,
    keywords: &[
        (Role::Defines(Kind::Function), "function"),
        (Role::Defines(Kind::Class), "class"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Interface), "interface"),
        (Role::Defines(Kind::Module), "namespace module"),
        (Role::Alias, "type"),
        (Role::Test, "it test describe suite context"),
        (
            Role::Modifier,
            "export declare abstract async static public private protected readonly override get set",
        ),
        (Role::Variable, "const let var"),
        (Role::BeforeType, "extends implements keyof is"),
        (
            Role::Reserved,
            "if else for while switch case default catch with return throw yield await typeof new",
        ),
    ],
    forms: &[Form::Script],
    exports: Exports::With("export declare"),
    ..LIKE_C
};

pub(crate) const PHP: Syntax = Syntax {
    line_comment: &["//", "#"],
    quotes: &[DOUBLE.multiline(), SINGLE.multiline(), BACKTICK],
    name_bytes: "$\\",
    literals: &[Literal::Php],
    keywords: &[
        (Role::Defines(Kind::Function), "function"),
        (Role::Defines(Kind::Class), "class"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Interface), "interface"),
        (Role::Defines(Kind::Trait), "trait"),
        (Role::Defines(Kind::Module), "namespace"),
        (Role::Modifier, "public private protected static abstract final readonly"),
        (Role::Variable, "const"),
        (Role::Define, "define \\define"),
        (Role::BeforeType, "extends implements"),
    ],
    forms: &[Form::Assignments],
    exports: Exports::With("const"),
    ..LIKE_C
};

pub(crate) const PYTHON: Syntax = Syntax {
    quotes: &[TRIPLE, Quote::new("'''").multiline(), DOUBLE, SINGLE],
    blocks: Blocks::Indentation,
    keywords: &[
        (Role::Defines(Kind::Function), "def"),
        (Role::Defines(Kind::Class), "class"),
        (Role::Modifier, "async"),
        (Role::Alias, "type"),
        (Role::Reserved, "else try except finally"),
    ],
    forms: &[Form::Assignments],
    exports: Exports::NoUnderscore,
    ..HASH_COMMENTS
};

pub(crate) const RUBY: Syntax = Syntax {
    quotes: &[DOUBLE.multiline().code("#{"), SINGLE.multiline(), BACKTICK.code("#{")],
    name_bytes: "@",
    literals: &[Literal::Regex, Literal::Ruby],
    blocks: Blocks::End,
    keywords: &[
        (Role::Defines(Kind::Function), "def"),
        (Role::Defines(Kind::Class), "class"),
        (Role::Defines(Kind::Module), "module"),
        (Role::Test, "it test describe context specify should feature scenario"),
        (Role::Modifier, "public private protected private_class_method module_function"),
        (Role::Continues, "rescue ensure else"),
        (Role::End, "end"),
        (Role::Reserved, "if elsif unless when while until and or not return then do"),
    ],
    forms: &[Form::Assignments],
    exports: Exports::Capitalized,
    ..HASH_COMMENTS
};

pub(crate) const SHELL: Syntax = Syntax {
    quotes: &[
        DOUBLE.multiline().code("$("),
        SINGLE.multiline().escape(Escape::None),
        SINGLE.multiline().opened_by("$'"),
        BACKTICK.multiline(),
    ],
    name_bytes: "-:.+@/",
    literals: &[Literal::Shell],
    blocks: Blocks::BracesAndLines,
    keywords: &[
        (Role::Defines(Kind::Function), "function"),
        (Role::Patterns, "case"),
        (Role::End, "esac"),
    ],
    forms: &[Form::Commands],
    constants: "readonly -r",
    exports: Exports::With("export -x"),
    ..HASH_COMMENTS
};
