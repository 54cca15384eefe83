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

pub(crate) const ELIXIR: Syntax = Syntax {
    quotes: &[
        TRIPLE.code("#{"),
        Quote::new("'''").multiline(),
        DOUBLE.multiline().code("#{"),
        SINGLE.code("#{"),
    ],
    name_bytes: "@",
    literals: &[Literal::Elixir],
    blocks: Blocks::End,
    keywords: &[
        (
            Role::Defines(Kind::Function),
            "def defp defmacro defmacrop defguard defguardp defdelegate defn defnp @callback \
             @macrocallback",
        ),
        (Role::Defines(Kind::Module), "defmodule"),
        (Role::Defines(Kind::Interface), "defprotocol"),
        (Role::Defines(Kind::Impl), "defimpl"),
        (Role::Defines(Kind::Type), "@type @typep @opaque"),
        (Role::Test, "test describe"),
        (Role::Annotation, "@doc @typedoc @spec @impl @tag @deprecated attr slot"),
        (Role::Continues, "rescue catch else after"),
        (Role::End, "end"),
        (
            Role::Reserved,
            "@moduledoc @shortdoc @behaviour @derive @moduletag @describetag @compile @dialyzer \
             @before_compile @after_compile @enforce_keys @optional_callbacks @external_resource",
        ),
    ],
    forms: &[Form::OptionalEnd],
    exports: Exports::With(""),
    ..HASH_COMMENTS
};

pub(crate) const LUA: Syntax = Syntax {
    line_comment: &["--"],
    literals: &[Literal::LongBrackets],
    blocks: Blocks::End,
    keywords: &[
        (Role::Defines(Kind::Function), "function"),
        (Role::Test, "it describe"),
        (Role::Variable, "local"),
        (Role::End, "end"),
    ],
    forms: &[Form::Assignments, Form::Fields],
    exports: Exports::Without("local"),
    ..HASH_COMMENTS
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
        (
            Role::Callback,
            "task namespace factory trait create_table shared_examples shared_context get post put \
             patch delete",
        ),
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
