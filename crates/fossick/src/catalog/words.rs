//! Cuts prose and identifiers into words. Case, stems and stop words are left to `terms`.

/// The kinds of character that are split into words by different rules.
#[derive(Clone, Copy, PartialEq)]
enum Script {
    /// Letters and digits of the scripts that put spaces between words.
    Spaced,
    Han,
    Hiragana,
    Katakana,
    Hangul,
    Separator,
}

impl Script {
    fn of(character: char) -> Self {
        match character {
            _ if !character.is_alphanumeric() => Self::Separator,
            '\u{3005}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' => Self::Han,
            '\u{20000}'..='\u{3FFFF}' => Self::Han,
            '\u{3040}'..='\u{309F}' => Self::Hiragana,
            '\u{30A0}'..='\u{30FF}' => Self::Katakana,
            '\u{AC00}'..='\u{D7AF}' => Self::Hangul,
            _ => Self::Spaced,
        }
    }
}

/// Calls `emit` with each word of `text`. Words may overlap: `GitHub` gives `GitHub`, `Git` and
/// `Hub`.
pub(super) fn for_each_word<'t>(text: &'t str, mut emit: impl FnMut(&'t str)) {
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let script = Script::of(first);
        let end = rest.find(|next| Script::of(next) != script).unwrap_or(rest.len());
        let (run, after) = rest.split_at(end);
        match script {
            Script::Separator => {}
            Script::Spaced => split_identifier(run, &mut emit),
            _ => split_unspaced(run, script, &mut emit),
        }
        rest = after;
    }
}

/// Whether `name` is shaped like code, so that it is unlikely to stand in a sentence by chance.
pub(super) fn is_identifier_shaped(name: &str) -> bool {
    let mut parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.next().is_some_and(|first| parts.next().is_some() || first_boundary(first).is_some())
}

/// Calls `emit` with the identifier `run`, and with each of its parts, so that both `github` and
/// `hub` find `GitHub`.
fn split_identifier<'t>(run: &'t str, emit: &mut impl FnMut(&'t str)) {
    emit(run);
    let mut rest = run;
    while let Some(boundary) = first_boundary(rest) {
        emit(&rest[..boundary]);
        rest = &rest[boundary..];
    }
    if rest.len() < run.len() {
        emit(rest);
    }
}

/// The offset at which an identifier's second part begins, as in `getUser`, `HTTPServer` or
/// `base64`. `None` if it has one part.
fn first_boundary(run: &str) -> Option<usize> {
    let mut characters = run.char_indices();
    let (_, mut previous) = characters.next()?;
    for (at, current) in characters {
        let starts_word =
            || previous.is_lowercase() || continues_in_lower_case(&run[at + current.len_utf8()..]);
        if previous.is_numeric() != current.is_numeric() || current.is_uppercase() && starts_word()
        {
            return Some(at);
        }
        previous = current;
    }
    None
}

/// Whether lower-case letters follow a capital, so that the capital starts a word. A lone `s` does
/// not count: it is the plural of an acronym, as in `listURLs`.
fn continues_in_lower_case(after_capital: &str) -> bool {
    after_capital.strip_prefix('s').unwrap_or(after_capital).starts_with(char::is_lowercase)
}

/// Calls `emit` with the words of Chinese, Japanese or Korean text. With no dictionary, every pair
/// of neighbouring characters stands for a word. So does each Han character, but never a lone
/// hiragana, which is grammar.
fn split_unspaced<'t>(run: &'t str, script: Script, emit: &mut impl FnMut(&'t str)) {
    let mut previous = None;
    for (at, character) in run.char_indices() {
        let end = at + character.len_utf8();
        if script == Script::Han || (end - at == run.len() && script != Script::Hiragana) {
            emit(&run[at..end]);
        }
        if let Some(start) = previous.replace(at) {
            emit(&run[start..end]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts() {
        for (text, expected) in [
            ("get_user-name.v", "get user name v"),
            ("getHTTPServer", "getHTTPServer get HTTP Server"),
            ("listURLsFor", "listURLsFor list URLs For"),
            ("PDFAsset", "PDFAsset PDF Asset"),
            ("base64url", "base64url base 64 url"),
            ("查天气API", "查 天 查天 气 天气 API"),
            ("本をメール", "本 メー ール"),
            (" -- ", ""),
        ] {
            let mut words = Vec::new();
            for_each_word(text, |word| words.push(word));
            assert_eq!(words.join(" "), expected);
        }
    }
}
