//! Languages in which a function starts with its return type.

use super::{DOUBLE, LIKE_C, SINGLE, TRIPLE};
use crate::Kind;
use crate::syntax::{BlockComments, Escape, Exports, Form, Literal, Quote, Role, Syntax};

/// These take arguments, and would otherwise look like functions.
const ATTRIBUTES: (Role, &str) =
    (Role::Modifier, "__attribute__ __declspec __asm__ __aligned __section __counted_by");

pub(crate) const C: Syntax = Syntax {
    literals: &[Literal::Directives],
    keywords: &[
        (Role::Defines(Kind::Struct), "struct union"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Typedef, "typedef"),
        (Role::Modifier, "static extern inline const volatile"),
        ATTRIBUTES,
        (Role::Reserved, "if else for while do switch case return goto sizeof"),
    ],
    forms: &[Form::TypeFirst, Form::Prototypes],
    constants: "const constexpr",
    exports: Exports::Without("static"),
    ..LIKE_C
};

pub(crate) const CPP: Syntax = Syntax {
    literals: &[Literal::Directives, Literal::Cpp],
    keywords: &[
        (Role::Defines(Kind::Class), "class"),
        (Role::Defines(Kind::Struct), "struct union"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Module), "namespace"),
        (Role::Typedef, "typedef"),
        (Role::Alias, "using"),
        (Role::Operator, "operator"),
        (Role::Test, "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P TEST_CASE SCENARIO"),
        (
            Role::Modifier,
            "static extern inline const volatile constexpr consteval virtual explicit friend \
             export override final noexcept throw try decltype alignas",
        ),
        ATTRIBUTES,
        (Role::Clause, "template requires"),
        (Role::Reserved, "if else for while do switch case return goto sizeof catch new"),
    ],
    ..C
};

const VERBATIM: Quote = DOUBLE.multiline().escape(Escape::Doubled);

pub(crate) const C_SHARP: Syntax = Syntax {
    quotes: &[
        TRIPLE.escape(Escape::None),
        TRIPLE.escape(Escape::None).opened_by("$\"\"\""),
        VERBATIM.opened_by("@\""),
        VERBATIM.opened_by("$@\"").code("{"),
        VERBATIM.opened_by("@$\"").code("{"),
        DOUBLE.opened_by("$\"").code("{"),
        DOUBLE,
        SINGLE,
    ],
    literals: &[Literal::Directives],
    keywords: &[
        (Role::Defines(Kind::Class), "class record"),
        (Role::Defines(Kind::Struct), "struct"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Interface), "interface"),
        (Role::Defines(Kind::Module), "namespace"),
        (Role::Defines(Kind::Type), "delegate"),
        (Role::Operator, "operator"),
        (
            Role::Modifier,
            "public private protected internal file static abstract sealed virtual override \
             partial readonly ref unsafe extern async",
        ),
        (Role::Clause, "where"),
        (
            Role::Reserved,
            "if else for foreach while do switch case when return throw catch using lock fixed \
             new await is as in or and not typeof",
        ),
        (Role::Variable, "var"),
    ],
    forms: &[Form::TypeFirst, Form::Properties],
    constants: "const readonly",
    ..LIKE_C
};

pub(crate) const DART: Syntax = Syntax {
    block_comments: BlockComments::Nested,
    quotes: &[
        TRIPLE.code("${"),
        Quote::new("'''").multiline().code("${"),
        DOUBLE.code("${"),
        SINGLE.code("${"),
    ],
    name_bytes: "$",
    literals: &[Literal::RawPrefix],
    keywords: &[
        (Role::Defines(Kind::Class), "class"),
        (Role::Defines(Kind::Trait), "mixin"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Impl), "extension"),
        (Role::Alias, "typedef"),
        (Role::Operator, "operator"),
        (Role::Test, "test group testWidgets"),
        (Role::Modifier, "abstract base interface sealed final const static external late factory"),
        (Role::Clause, "async sync"),
        (
            Role::Reserved,
            "if else for while do switch case return throw try catch new await yield is as in assert",
        ),
    ],
    forms: &[Form::TypeFirst, Form::Properties, Form::Constructors],
    constants: "const final",
    exports: Exports::NoUnderscore,
    ..LIKE_C
};

pub(crate) const JAVA: Syntax = Syntax {
    quotes: &[TRIPLE, DOUBLE, SINGLE],
    name_bytes: "$",
    keywords: &[
        (Role::Defines(Kind::Class), "class record"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Interface), "interface"),
        (
            Role::Modifier,
            "public private protected static abstract final sealed native synchronized strictfp",
        ),
        (Role::Clause, "throws default"),
        (Role::Reserved, "if else for while do switch case return throw try catch new instanceof"),
    ],
    forms: &[Form::TypeFirst],
    constants: "final",
    ..LIKE_C
};
