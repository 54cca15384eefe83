//! One component of a caller's glob, such as `test_*.{c,h}`, matched against one name by globset.
//!
//! globset needs no regex for `*.c` or `*_test.go`, but it does for `test_*.c`, and compiling one
//! takes nearly as long as a small call. So braces are expanded first, and globset is given what
//! follows the literal start of each alternative. Nothing is compiled until a name has both that
//! start and the literal end.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::iter::zip;
use std::sync::OnceLock;

use globset::{Candidate, Glob, GlobBuilder, GlobSet};
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::budget::GlobBudget;
use super::tokens::GlobToken;
use super::translate::{Translation, lowercase};
use crate::error::Error;
use crate::limits::GLOB_DFA_BYTES;

/// One component of a caller's glob, which matches the name of a file or a directory.
#[derive(Debug)]
pub(super) struct NameGlob {
    /// The component as the caller wrote it. A name such as `[id]` also matches just that.
    pub(super) written: String,
    alternatives: Vec<Alternative>,
    /// The alternatives are in lower case, and a name is put in lower case before it is matched.
    ignores_case: bool,
}

/// One of the globs that a component's braces stand for.
#[derive(Debug)]
struct Alternative {
    /// The alternative's text before its first wildcard.
    start: Vec<u8>,
    /// The alternative's text after its last wildcard. Most names fail on that, which spares asking
    /// globset.
    end: Vec<u8>,
    rest: AfterStart,
}

/// What a glob requires of the part of a name after the glob's literal start.
#[derive(Debug)]
enum AfterStart {
    Nothing,
    /// Any text matches: the glob has only a `*` there, for which globset would compile a regex.
    Anything,
    Glob(Translation, OnceLock<GlobSet>),
    /// A glob with several `?`s or classes after a `*`. Each of those doubles the states that its DFA
    /// can have, and globset would let that grow to 10 MiB on each thread. So globset's regex for the
    /// glob is compiled here, with a small cache.
    ManyStates(Translation, OnceLock<Regex>),
}

impl NameGlob {
    /// A glob that matches the name `written`, and what any of `alternatives` matches.
    pub(super) fn new(
        written: &str,
        alternatives: Vec<Vec<GlobToken>>,
        ignores_case: bool,
        budget: &mut GlobBudget,
    ) -> Result<Self, Error> {
        let mut glob = Self { written: written.to_owned(), alternatives: Vec::new(), ignores_case };
        for tokens in alternatives {
            let start: Vec<u8> = tokens.iter().map_while(GlobToken::as_byte).collect();
            let rest = match &tokens[start.len()..] {
                [] => AfterStart::Nothing,
                [GlobToken::Star] => AfterStart::Anything,
                rest => {
                    let translation = Translation::new(rest, ignores_case, budget)?;
                    if classes_after_star(rest) > 1 {
                        AfterStart::ManyStates(translation, OnceLock::new())
                    } else {
                        AfterStart::Glob(translation, OnceLock::new())
                    }
                }
            };
            let mut end: Vec<u8> =
                tokens[start.len()..].iter().rev().map_while(GlobToken::as_byte).collect();
            end.reverse();
            glob.push(start, end, rest);
        }
        Ok(glob)
    }

    /// A glob that matches only `name`, in which no character is special.
    pub(super) fn literal(name: &OsStr, ignores_case: bool) -> Self {
        let written = name.to_string_lossy().into_owned();
        let mut glob = Self { written, alternatives: Vec::new(), ignores_case };
        if ignores_case {
            glob.push(glob.written.clone().into_bytes(), Vec::new(), AfterStart::Nothing);
        }
        glob
    }

    fn push(&mut self, mut start: Vec<u8>, mut end: Vec<u8>, rest: AfterStart) {
        if self.ignores_case {
            (start, end) = (lowercase(&start), lowercase(&end));
        }
        self.alternatives.push(Alternative { start, end, rest });
    }

    /// Whether the glob spells out each name that it matches, with no wildcard.
    pub(super) fn is_literal(&self) -> bool {
        self.alternatives.iter().all(|alternative| matches!(alternative.rest, AfterStart::Nothing))
    }

    #[inline]
    pub(super) fn matches(&self, name: &[u8]) -> bool {
        if self.written.as_bytes() == name {
            return true;
        }
        let name = if self.ignores_case { lowercase(name).into() } else { Cow::Borrowed(name) };
        self.alternatives.iter().any(|alternative| alternative.matches(&name))
    }
}

impl Alternative {
    #[inline]
    fn matches(&self, name: &[u8]) -> bool {
        // Not `starts_with`: with AVX-512, glibc's `memcmp` takes 40 ns over an empty `Vec`.
        if name.len() < self.start.len() + self.end.len()
            || zip(name, &self.start).any(|(a, b)| a != b)
            || zip(name.iter().rev(), self.end.iter().rev()).any(|(a, b)| a != b)
        {
            return false;
        }
        let after_start = &name[self.start.len()..];
        match &self.rest {
            AfterStart::Nothing => after_start.is_empty(),
            AfterStart::Anything => true,
            AfterStart::Glob(translation, compiled) => {
                let glob = compiled.get_or_init(|| compile(&translation.glob));
                glob.is_match_candidate(&Candidate::from_bytes(&translation.respell(after_start)))
            }
            AfterStart::ManyStates(translation, compiled) => {
                let regex = compiled.get_or_init(|| compile_with_small_cache(&translation.glob));
                regex.is_match(&*translation.respell(after_start))
            }
        }
    }
}

fn classes_after_star(tokens: &[GlobToken]) -> usize {
    let from_star = tokens.iter().skip_while(|token| !matches!(token, GlobToken::Star));
    from_star.filter(|token| matches!(token, GlobToken::Class { .. })).count()
}

/// Compiles `glob` as a set of one, since only in a set does globset ever do without a regex.
#[cold]
fn compile(glob: &str) -> GlobSet {
    GlobSet::new([parse(glob)]).expect("a translation is within the limits")
}

/// Compiles globset's regex for `glob` as globset would, but for the size of its cache.
#[cold]
fn compile_with_small_cache(glob: &str) -> Regex {
    Regex::builder()
        .syntax(syntax::Config::new().utf8(false).dot_matches_new_line(true))
        .configure(Regex::config().utf8_empty(false).hybrid_cache_capacity(GLOB_DFA_BYTES))
        .build(parse(glob).regex())
        .expect("a translation is within the limits")
}

fn parse(glob: &str) -> Glob {
    GlobBuilder::new(glob).backslash_escape(true).build().expect("a translation is valid")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::super::tokens::tokenize;
    use super::*;

    fn glob(text: &str, ignores_case: bool) -> NameGlob {
        let tokens = tokenize(text).unwrap();
        NameGlob::new("", vec![tokens], ignores_case, &mut GlobBudget::default()).unwrap()
    }

    /// Parts of a glob, each with the regex that means the same.
    #[rustfmt::skip]
    const PARTS: &[(&str, &str)] = &[
        ("*", ".*"), ("*", ".*"), ("?", "."), ("a", "a"), ("B", "B"), (".", r"\."), ("é", "é"),
        ("Я", "Я"), (",", ","), (r"\*", r"\*"), (r"\{", r"\{"), (r"\\", r"\\"), ("[ab]", "[ab]"),
        ("[!a]", "[^a]"), ("[!é]", "[^é]"), ("[А-Я]", "[А-Я]"), ("[一-龥]", "[一-龥]"),
        ("[]!-]", r"[\]!\-]"), ("[!]-]", r"[^\]\-]"), ("[,!]", "[,!]"), ("[[:upper:]é]", "[A-Zé]"),
    ];

    proptest! {
        #![proptest_config(crate::tests::seeded(300))]

        #[test]
        fn a_glob_matches_characters_as_a_unicode_regex_does(
            parts in prop::collection::vec(select(PARTS), 1..5),
            ignores_case: bool,
            names in prop::collection::vec(r"[aabB.éÉêЯяж中😀,*{\\\]!-]{1,4}", 200),
        ) {
            let (text, regex): (String, String) = parts.into_iter().unzip();
            let mut builder = grep_regex::RegexMatcherBuilder::new();
            let regex = builder.case_insensitive(ignores_case).build(&format!("^{regex}$")).unwrap();
            let glob = glob(&text, ignores_case);
            for name in names {
                let expected = grep_matcher::Matcher::is_match(&regex, name.as_bytes()).unwrap();
                prop_assert_eq!(glob.matches(name.as_bytes()), expected, "{} {}", text, name);
            }
        }
    }

    #[test]
    fn a_byte_that_is_not_utf8_counts_as_a_character() {
        assert!(glob("??.c", false).matches(b"\xE2\x82.c"));
        assert!(glob("*.C", true).matches(b"\xFF.c"));
        assert!(!glob("?.c", false).matches(b"\xE2\x82.c"));
    }

    #[test]
    fn a_glob_whose_dfa_can_explode_gets_a_small_cache() {
        let glob = glob(&format!("*a{}c*", "?".repeat(16)), false);
        assert!(matches!(glob.alternatives[0].rest, AfterStart::ManyStates(..)));
        assert!(glob.matches(format!("ba{}c.rs", "é".repeat(16)).as_bytes()));
        assert!(!glob.matches(format!("ba{}c.rs", "é".repeat(15)).as_bytes()));
    }

    #[test]
    fn a_name_can_end_with_two_dots() {
        assert!(glob("a*.", false).matches(b"a.."));
    }
}
