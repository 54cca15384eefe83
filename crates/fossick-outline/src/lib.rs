//! Finds the functions, types, constants and sections of a source file, without a parser.
//!
//! ```
//! use fossick_outline::{Language, Outline};
//!
//! let text = b"class Conn:\n    def serve(self):\n        pass\n";
//! let outline = Outline::new(Language::Python, text);
//! assert_eq!(outline.innermost(3).unwrap().qualified, "Conn.serve");
//! assert_eq!(outline.find("Conn::serve")[0].line, 2);
//! ```

mod brackets;
mod component;
mod definition;
mod find;
mod gap;
mod language;
mod lex;
mod lines;
mod list;
mod markdown;
mod outline;
mod stop;
mod symbol;
mod syntax;
mod tables;
mod token;
mod uses;
mod words;
mod yaml;

pub use definition::{Definition, Kind};
pub use gap::{Gap, GapCause};
pub use language::Language;
pub use outline::Outline;
pub use symbol::{find, text_on_line};
pub use uses::may_define;
pub use words::lines_of_code_with;
