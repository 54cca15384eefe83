//! The rules of one ignore file.
//!
//! `ignore`'s `Gitignore` defines what they mean. Building and asking it for every name costs a
//! fifth of a search, so the common forms are matched here, name first. A rule of any other
//! form gets a `Gitignore` of its own. Property tests hold the two equal.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::path_from_bytes;
use super::tokens::split_class;
use super::wildcard::{Digest, Name, Wildcard};

/// The ignore files that any directory can have, strongest first.
pub(crate) const IGNORE_FILE_NAMES: [&str; 3] = [".rgignore", ".ignore", ".gitignore"];

/// What an ignore rule says of a path that it matches. A rule with a `!` keeps the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Ignore,
    Keep,
}

/// The parsed rules of one ignore file.
#[derive(Debug)]
pub(crate) struct Rules {
    /// For each rule, the bits that the [`Digest`] of a name must have for the rule to match.
    digests: Vec<Digest>,
    rules: Vec<RuleForm>,
    /// What the rules count for against the limit: one for each, and more for a long or rare one.
    pub(crate) weight: usize,
    /// A hash of the rules' text.
    pub(crate) fingerprint: u64,
    text: String,
    /// The same rules as git reads them, where a brace is no operator.
    for_git: OnceLock<Arc<Self>>,
    /// The rules as git reads them with `core.ignoreCase`.
    for_git_ignoring_case: OnceLock<Arc<Self>>,
}

/// One rule, matched by our own code if it is of a common form, or else by `ignore`.
#[derive(Debug)]
enum RuleForm {
    Common(Rule),
    /// A rule that `ignore` matches. One that does not parse is passed over, as git and ripgrep do.
    Rare(Box<Result<Gitignore, ignore::Error>>),
}

#[derive(Debug)]
struct Rule {
    /// What the directories above the name must match, where `None` stands for `**`.
    dirs: Vec<Option<Wildcard>>,
    name: Wildcard,
    only_dirs: bool,
    verdict: Verdict,
}

impl Rules {
    /// Parses the text of an ignore file. `None` if the rules' [`weight`](Self::weight) is over
    /// `most`.
    pub(crate) fn parse(text: &str, most: usize) -> Option<Self> {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
        let mut all = Self {
            digests: Vec::new(),
            rules: Vec::new(),
            weight: 0,
            fingerprint,
            text: text.to_owned(),
            for_git: OnceLock::new(),
            for_git_ignoring_case: OnceLock::new(),
        };
        for line in text.lines().map(trim_spaces).filter(|line| is_rule(line)) {
            let rule = Rule::parse(line);
            all.weight += if rule.is_some() { 1 + line.len() / 32 } else { 50 + line.len() };
            if all.weight > most {
                return None;
            }
            all.digests.push(rule.as_ref().map_or(0, |rule| rule.name.digest()));
            all.rules.push(match rule {
                Some(rule) => RuleForm::Common(rule),
                None => RuleForm::Rare(compile(line).into()),
            });
        }
        Some(all)
    }

    /// The rules as git reads them: a brace is no operator, and with `ignores_case` they are for
    /// paths in lower case.
    pub(crate) fn for_git(self: &Arc<Self>, ignores_case: bool) -> Arc<Self> {
        if !ignores_case && !self.text.contains(['{', '}']) {
            return self.clone();
        }
        let parse = || {
            let text = self.text.replace("\\{", "{").replace("\\}", "}");
            let mut text = text.replace('{', "\\{").replace('}', "\\}");
            if ignores_case {
                text = lower_case(&text);
            }
            Arc::new(Self::parse(&text, usize::MAX).expect("there is no limit"))
        };
        let rules = if ignores_case { &self.for_git_ignoring_case } else { &self.for_git };
        rules.get_or_init(parse).clone()
    }

    /// The rules for paths in lower case.
    pub(crate) fn in_lower_case(&self) -> Self {
        Self::parse(&lower_case(&self.text), usize::MAX).expect("there is no limit")
    }

    /// A copy of the rules without each one that would by itself ignore the file `name` in `dir`.
    pub(crate) fn without_those_that_ignore(&self, dir: &[u8], name: &[u8]) -> Self {
        let parse = |text: &str| Self::parse(text, usize::MAX).expect("there is no limit");
        let ignores =
            |line| parse(line).matched(dir, Name::new(name), false) == Some(Verdict::Ignore);
        let kept: Vec<_> = self.text.lines().filter(|&line| !ignores(line)).collect();
        parse(&kept.join("\n"))
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.rules.iter().any(|rule| matches!(rule, RuleForm::Rare(rule) if rule.is_err()))
    }

    /// What is wrong with each rule that does not parse, with the number of its line.
    pub(crate) fn errors(&self) -> impl Iterator<Item = String> {
        let lines = (1..).zip(self.text.lines()).filter(|(_, line)| is_rule(trim_spaces(line)));
        lines.zip(&self.rules).filter_map(|((number, _), rule)| match rule {
            RuleForm::Rare(rule) => Some(format!("line {number}: {}", (**rule).as_ref().err()?)),
            RuleForm::Common(_) => None,
        })
    }

    /// An estimate of the memory that the rules take.
    pub(crate) fn bytes(&self) -> usize {
        512 * self.weight + self.text.len()
    }

    /// What the last matching rule says of `name` in `dir`, which is relative to the rules' own
    /// directory, and is empty or ends with a `/`.
    #[inline]
    pub(crate) fn matched(&self, dir: &[u8], name: Name<'_>, is_dir: bool) -> Option<Verdict> {
        let mut end = self.digests.len();
        // The digests rule out most rules with one instruction each.
        while let Some(index) = self.digests[..end].iter().rposition(|it| it & !name.digest == 0) {
            end = index;
            match &self.rules[index] {
                RuleForm::Common(rule) => {
                    if rule.matches(dir, name.bytes, is_dir) {
                        return Some(rule.verdict);
                    }
                }
                RuleForm::Rare(rule) => {
                    if let Ok(rule) = &**rule
                        && let Some(verdict) = ask(rule, &[dir, name.bytes].concat(), is_dir)
                    {
                        return Some(verdict);
                    }
                }
            }
        }
        None
    }
}

fn lower_case(rules: &str) -> String {
    // `A-z` also spans some punctuation.
    let parts: Vec<_> = rules.split("[A-z").map(str::to_ascii_lowercase).collect();
    parts.join("[A-z").replace("[:upper:]", "[:alpha:]")
}

fn is_rule(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#')
}

fn compile(line: &str) -> Result<Gitignore, ignore::Error> {
    GitignoreBuilder::new(".").add_line(None, line)?.build()
}

fn ask(rules: &Gitignore, path: &[u8], is_dir: bool) -> Option<Verdict> {
    match rules.matched(path_from_bytes(path), is_dir) {
        ignore::Match::None => None,
        ignore::Match::Ignore(_) => Some(Verdict::Ignore),
        ignore::Match::Whitelist(_) => Some(Verdict::Keep),
    }
}

/// Drops the spaces at the end of a line, but for one that is escaped.
fn trim_spaces(line: &str) -> &str {
    let trimmed = line.trim_end_matches(' ');
    let is_escaped = trimmed.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    if is_escaped && trimmed.len() < line.len() { &line[..=trimmed.len()] } else { trimmed }
}

impl Rule {
    /// Parses one line of an ignore file. `None` if the line is not of a common form.
    fn parse(line: &str) -> Option<Self> {
        let verdict = if line.starts_with('!') { Verdict::Keep } else { Verdict::Ignore };
        let glob = line.strip_prefix('!').unwrap_or(line);
        let only_dirs = glob.ends_with('/');
        let glob = glob.strip_suffix('/').unwrap_or(glob);
        let is_anchored = glob.contains('/');
        let mut dirs = if is_anchored { vec![] } else { vec![None] };
        for part in glob.strip_prefix('/').unwrap_or(glob).split('/') {
            if part != "**" && !is_common(part) {
                return None;
            }
            dirs.push(if part == "**" { None } else { Some(Wildcard::parse(part)?) });
        }
        if dirs.windows(2).any(|pair| matches!(pair, [None, None])) {
            return None;
        }
        if matches!(dirs.last(), Some(None)) {
            dirs.push(Wildcard::parse("*"));
        }
        let name = dirs.pop()??;
        Some(Self { dirs, name, only_dirs, verdict })
    }

    fn matches(&self, dir: &[u8], name: &[u8], is_dir: bool) -> bool {
        (is_dir || !self.only_dirs) && self.name.matches(name) && self.matches_dir(dir)
    }

    /// Whether the rule's directories match the path `dir`. After a mismatch, the latest `**` takes
    /// one more directory, and the rest is tried again.
    fn matches_dir(&self, mut dir: &[u8]) -> bool {
        fn split(dir: &[u8]) -> Option<(&[u8], &[u8])> {
            dir.iter().position(|&byte| byte == b'/').map(|at| (&dir[..at], &dir[at + 1..]))
        }
        let mut parts = self.dirs.as_slice();
        let mut retry = None;
        loop {
            match (parts, split(dir)) {
                ([None], _) | ([], None) => return true,
                ([None, after @ ..], _) => (parts, retry) = (after, Some((after, dir))),
                ([Some(part), after @ ..], Some((name, rest))) if part.matches(name) => {
                    (parts, dir) = (after, rest);
                }
                _ => {
                    let Some((after, from)) = retry else { return false };
                    let Some((_, rest)) = split(from) else { return false };
                    (parts, dir, retry) = (after, rest, Some((after, rest)));
                }
            }
        }
    }
}

/// Whether a component has no braces, and only classes such as `[a-z_]` that cannot match a `/`.
fn is_common(part: &str) -> bool {
    let is_plain_class = |class: &str| {
        let bytes = class.as_bytes();
        let is_end = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let is_range = |at: usize| at > 0 && is_end(at - 1) && is_end(at + 1);
        bytes.iter().enumerate().all(|(at, byte)| match byte {
            b'-' => is_range(at) && bytes.get(at + 2) != Some(&b'-'),
            _ => byte.is_ascii_alphanumeric() || b"._~".contains(byte),
        })
    };
    let mut classes = part.match_indices('[').map(|(at, _)| split_class(&part[at + 1..]));
    !part.is_empty()
        && !part.contains(['{', '}'])
        && !part.ends_with('\\')
        && classes.all(|class| class.is_some_and(|(class, _)| is_plain_class(class)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(4000))]

        #[test]
        fn agrees_with_gitignore(
            lines in prop::collection::vec(
                r"!?/?(a|b|\.|é|\*|\*|\*\*|\?|/|/|\[ab\]|\[a-c\]|\[!a\]|\[b-a\]|\[|\]|\{a,b\}|\\| |#|!){1,5}",
                1..3,
            ),
            paths in prop::collection::vec(r"([ab]{1,2}/){0,3}(a|b|c|\.a|a\.|é| |#|!|\*|\[){1,2}", 20),
        ) {
            // On Windows, globset takes a `\` beside `**` for a separator. Git does not, nor do we.
            prop_assume!(!cfg!(windows) || !lines.iter().any(|it| it.contains("**") && it.contains('\\')));
            let mut theirs = GitignoreBuilder::new(".");
            lines.iter().for_each(|line| drop(theirs.add_line(None, line)));
            let (ours, theirs) = (Rules::parse(&lines.join("\n"), 999).unwrap(), theirs.build().unwrap());
            for (path, is_dir) in paths.iter().flat_map(|path| [(path, false), (path, true)]) {
                let (dir, name) = path.as_bytes().split_at(path.rfind('/').map_or(0, |at| at + 1));
                let expected = ask(&theirs, path.as_bytes(), is_dir);
                prop_assert_eq!(ours.matched(dir, Name::new(name), is_dir), expected, "{}", path);
            }
        }
    }
}
