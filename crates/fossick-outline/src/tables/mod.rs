//! One table for each language.

mod compiled;
mod data;
mod scripting;
mod type_first;

pub(crate) use compiled::{GO, KOTLIN, RUST, SCALA, SWIFT, ZIG};
pub(crate) use data::{JSON, PROTOBUF, SQL, TERRAFORM, TOML};
pub(crate) use scripting::{ELIXIR, JAVASCRIPT, LUA, PHP, PYTHON, RUBY, SHELL, TYPESCRIPT};
pub(crate) use type_first::{C, C_SHARP, CPP, DART, JAVA};

use crate::syntax::{BlockComments, Blocks, Exports, Quote, Syntax};

const DOUBLE: Quote = Quote::new("\"");
const SINGLE: Quote = Quote::new("'");
const TRIPLE: Quote = Quote::new("\"\"\"").multiline();
const BACKTICK: Quote = Quote::new("`");

const LIKE_C: Syntax = Syntax {
    line_comment: &["//"],
    block_comments: BlockComments::Flat,
    quotes: &[DOUBLE, SINGLE],
    name_bytes: "",
    literals: &[],
    blocks: Blocks::Braces,
    keywords: &[],
    forms: &[],
    constants: "const",
    exports: Exports::Without("private"),
};
