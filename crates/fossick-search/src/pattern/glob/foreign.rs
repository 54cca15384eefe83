//! Spotting the syntax of other glob dialects, which would silently select the wrong files here.

/// Syntax of another glob dialect that was found in a glob, with how to write it here.
pub(crate) struct ForeignSyntax {
    /// The glob must have been meant in the other dialect. Otherwise it could be meant as it
    /// stands, as `*(1).png` could.
    pub(crate) is_certain: bool,
    pub(crate) advice: String,
}

/// Looks for a shell's extended globs, a regex's `|`, and ranges in braces.
pub(crate) fn foreign_syntax(glob: &str) -> Option<ForeignSyntax> {
    let plain = without_escapes(glob);
    let has_wildcard = plain.contains(['*', '?']);
    let found = |is_certain, advice: String| Some(ForeignSyntax { is_certain, advice });
    let mut doubtful = None;
    for (open, _) in plain.match_indices('(') {
        let Some(close) = plain[open..].find(')').map(|at| open + at) else { break };
        let operator = plain[..open].chars().next_back().filter(|c| "!?@+*".contains(*c));
        let inside = &glob[open + 1..close];
        let is_choice = plain[open..close].contains('|');
        let before = if operator.is_some() { &glob[..open - 1] } else { &glob[..open] };
        let (choices, after) = (inside.replace('|', ","), &glob[close + 1..]);
        let braces = |choices: &str| {
            let mended = format!("{before}{{{choices}}}{after}");
            format!("extended globs are not supported. Use braces, as in `{mended}`; {ESCAPE}")
        };
        match operator {
            Some('!') => {
                let advice = format!(
                    "extended globs such as `!(…)` are not supported. Give two globs, \
                     `{before}*{after}` and `!{before}{{{choices}}}{after}`, where braces hold the \
                     alternatives. For the name `({inside})` itself, write `{before}![(]{inside}){after}`"
                );
                return found(true, advice);
            }
            Some('?') => return found(true, braces(&format!(",{choices}"))),
            Some('@') => return found(true, braces(&choices)),
            _ if is_choice => return found(true, braces(&choices)),
            // As in `C++(old)`.
            Some('+') if before.ends_with('+') => {}
            Some('+') if has_wildcard => return found(true, braces(&choices)),
            Some(_) => doubtful = found(false, braces(&choices)),
            None => {}
        }
    }
    if plain.contains('|') {
        let mended = glob.replace('|', ",");
        return found(
            has_wildcard,
            format!("`|` is no operator. Use braces, as in `{{{mended}}}`"),
        );
    }
    if plain.split('{').skip(1).any(starts_with_range) {
        return found(true, "braces take no range. Write `{1,2,3}` or `[1-3]`".to_owned());
    }
    doubtful
}

const ESCAPE: &str = "for a parenthesis itself, write `[(]`";

/// Whether `text`, which follows a `{`, is a shell's range such as `1..9}` or `a..f}`.
fn starts_with_range(text: &str) -> bool {
    let is_end = |end: &str| {
        let is_number = !end.is_empty() && end.bytes().all(|byte| byte.is_ascii_digit());
        is_number || matches!(end.as_bytes(), [letter] if letter.is_ascii_alphabetic())
    };
    let Some((inside, _)) = text.split_once('}') else { return false };
    inside.contains("..") && inside.split("..").all(is_end)
}

/// Replaces each byte of `glob` that is escaped or in a class with a `_`, so that offsets stay the
/// same.
fn without_escapes(glob: &str) -> String {
    let (mut plain, mut rest) = (String::with_capacity(glob.len()), glob);
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let hidden = match c {
            '\\' => 1 + after.chars().next().map_or(0, char::len_utf8),
            '[' => super::tokens::split_class(after).map_or(0, |(class, _)| class.len() + 2),
            _ => 0,
        };
        if hidden == 0 {
            plain.push(c);
            rest = after;
        } else {
            plain.extend(std::iter::repeat_n('_', hidden));
            rest = &rest[hidden..];
        }
    }
    plain
}
