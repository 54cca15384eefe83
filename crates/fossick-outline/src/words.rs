//! Telling a word in code from one in a comment or a string.

use crate::Language;
use crate::lex::Lexer;
use crate::outline::without_bom;
use crate::stop::Stop;
use crate::token::WORD;

/// The lines of `text` that have `word` in their code, in order. The scan ends early once
/// `should_stop` says so.
///
/// ```
/// use fossick_outline::{Language, lines_of_code_with};
///
/// let text = b"'''\nThe tide.\n'''\nprint(tide)  # tide\n";
/// assert_eq!(lines_of_code_with(Language::Python, text, "tide", &|| false), [4]);
/// ```
pub fn lines_of_code_with(
    language: Language,
    text: &[u8],
    word: &str,
    should_stop: &dyn Fn() -> bool,
) -> Vec<u64> {
    let (stop, mut lines) = (Stop::new(should_stop), Vec::new());
    let Some(mut lexer) = Lexer::new(without_bom(text), language, &stop) else { return lines };
    while let Some((part, _)) = lexer.next_part() {
        for (at, token) in part.tokens.iter().enumerate() {
            if token.tag == WORD && part.bytes(at) == word.as_bytes() {
                lines.push(u64::from(token.line));
            }
        }
    }
    lines.dedup();
    lines
}
