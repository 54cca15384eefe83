//! Splitting a simple command line into words, as a POSIX shell would.

use crate::NotMine;

/// The characters that make a shell do more than pass a word on, unless they are quoted.
const SPECIAL: &str = "|&;<>()$`*?[]{}~#!\n";

/// The words of `line`, without their quotes. Refuses whatever a shell would expand or act on.
pub(crate) fn split(line: &str) -> Result<Vec<String>, NotMine> {
    let refuse = |what: char| {
        NotMine::new(format!("only a shell can deal with the {what:?} in the command"))
    };
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut chars = line.trim_start().trim_end_matches('\n').chars().peekable();
    while let Some(next) = chars.next() {
        match next {
            ' ' | '\t' => words.extend(word.take()),
            '\\' => match chars.next().ok_or_else(|| refuse('\\'))? {
                '\n' => {}
                escaped => word.get_or_insert_default().push(escaped),
            },
            quote @ ('\'' | '"') => {
                let word = word.get_or_insert_default();
                loop {
                    match chars.next().ok_or_else(|| refuse(quote))? {
                        end if end == quote => break,
                        text if quote == '\'' => word.push(text),
                        '\\' => match chars.next_if(|next| "$`\"\\\n".contains(*next)) {
                            Some('\n') => {}
                            escaped => word.push(escaped.unwrap_or('\\')),
                        },
                        // A `$` that starts no name is text, as at the end of a regex.
                        '$' if chars.peek().is_some_and(|next| "\"\\|) ".contains(*next)) => {
                            word.push('$')
                        }
                        expansion @ ('$' | '`') => return Err(refuse(expansion)),
                        text => word.push(text),
                    }
                }
            }
            special if SPECIAL.contains(special) => return Err(refuse(special)),
            text => word.get_or_insert_default().push(text),
        }
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn quotes_and_escapes_are_taken_off() {
        let words = split("rg  -g'*.rs' \"a\\|b\\\"$\" '' c\\ d \\\n e\n").unwrap();
        assert_eq!(words, ["rg", "-g*.rs", "a\\|b\"$", "", "c d", "e"]);
    }

    #[test]
    fn what_a_shell_would_act_on_is_refused() {
        for line in [
            "rg a | wc",
            "rg a *.rs",
            "rg \"$x\"",
            "rg a ~",
            "rg a >b",
            "rg 'a",
            "rg a\nls",
            "rg \"`id`\"",
        ] {
            assert!(split(line).is_err(), "{line}");
        }
    }
}
