//! Languages that describe data.

use super::{BACKTICK, DOUBLE, LIKE_C, SINGLE, TRIPLE};
use crate::Kind;
use crate::syntax::{BlockComments, Blocks, Escape, Form, Literal, Quote, Role, Syntax};

/// It takes comments and bare keys too, as many real files have them.
pub(crate) const JSON: Syntax = Syntax { name_bytes: "$", forms: &[Form::Keys], ..LIKE_C };

pub(crate) const PROTOBUF: Syntax = Syntax {
    keywords: &[
        (Role::Defines(Kind::Struct), "message"),
        (Role::Defines(Kind::Enum), "enum"),
        (Role::Defines(Kind::Interface), "service"),
        (Role::Defines(Kind::Function), "rpc"),
    ],
    ..LIKE_C
};

pub(crate) const SQL: Syntax = Syntax {
    line_comment: &["--", "# "],
    quotes: &[SINGLE.multiline(), DOUBLE, BACKTICK],
    literals: &[Literal::Dollars],
    keywords: &[(Role::Statement, "CREATE Create create ALTER Alter alter")],
    ..LIKE_C
};

pub(crate) const TERRAFORM: Syntax = Syntax {
    line_comment: &["#", "//"],
    quotes: &[DOUBLE.code("${")],
    name_bytes: "-",
    literals: &[Literal::Heredocs],
    blocks: Blocks::BracesAndLines,
    forms: &[Form::Labels],
    ..LIKE_C
};

pub(crate) const TOML: Syntax = Syntax {
    line_comment: &["#"],
    block_comments: BlockComments::None,
    quotes: &[
        TRIPLE,
        Quote::new("'''").multiline().escape(Escape::None),
        DOUBLE,
        SINGLE.escape(Escape::None),
    ],
    name_bytes: "-.",
    forms: &[Form::Keys, Form::Tables],
    ..LIKE_C
};
