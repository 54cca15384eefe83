//! The engine against a naive search, one file at a time, with grep-searcher's own context.

use std::io;

use grep_regex::RegexMatcherBuilder;
use grep_searcher::{Searcher, SearcherBuilder, Sink, SinkContext, SinkMatch};
use proptest::prelude::*;
use proptest::sample::select;

use super::modes::Modes;
use super::tree::{Tree, lines};
use crate::{Case, Config, End, Grep, GrepOutput, GrepResult, Report, Sort};

const PATTERNS: &[&str] = &[
    "ab",
    "^a",
    "b$",
    "^$",
    "",
    "a.b",
    r"\bB\b",
    "é|x",
    r"a\s*$",
    "[^a]$",
    r"b\W",
    "zzz",
    "kelp",
    "kelp|a_b_x",
    r"\bkelp\w",
];
const SPANNING: &[&str] = &[r"a\nb", r"b\s+a", r"x\n\n", r"(?s)é.{0,5}B", r"a$\s", r"kelp\n+a"];

/// Makes up files to search: each a text, in which filler may push the lines across a block's end,
/// and a choice of line ends.
fn files() -> impl Strategy<Value = Vec<(String, bool)>> {
    let filler = prop_oneof![4 => Just(0), 1 => 65_400..65_540_usize, 1 => Just(140_000)];
    let text = (
        "(([abBxé ]{0,4}|kelp|KELPb)\n){0,6}",
        filler,
        select(&[40, 100_000][..]),
        "([abBxé ]{0,4}\n){0,20}[ab]?",
    );
    let text = text.prop_map(|(head, len, width, tail)| {
        let filler: String = (1..=len).map(|at| if at % width == 0 { '\n' } else { '0' }).collect();
        head + &filler + &tail
    });
    prop::collection::vec((text, any::<bool>()), 1..6)
}

fn requests() -> impl Strategy<Value = Grep> {
    let pattern =
        prop_oneof![2 => (select(PATTERNS), Just(false)), 1 => (select(SPANNING), Just(true))];
    (pattern, any::<[bool; 4]>(), 0..4_usize, 0..4_usize).prop_map(
        |((pattern, multiline), flags, before, after)| Grep {
            case: if flags[0] { Case::Insensitive } else { Case::Sensitive },
            word: flags[1] && flags[2],
            invert: flags[1] && flags[3] && !multiline,
            globs: vec!["f*".into(), "!*.other".into()],
            multiline,
            before,
            after,
            ..Grep::new(pattern)
        },
    )
}

struct Printed<'a>(&'a str, &'a mut Vec<String>);

impl Printed<'_> {
    fn add(&mut self, mark: char, first: Option<u64>, bytes: &[u8]) -> io::Result<bool> {
        let numbered = (first.unwrap()..).zip(str::from_utf8(bytes).unwrap().lines());
        self.1
            .extend(numbered.map(|(number, line)| format!("{}{mark}{number}{mark}{line}", self.0)));
        Ok(true)
    }
}

impl Sink for Printed<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch<'_>) -> io::Result<bool> {
        self.add(':', found.line_number(), found.bytes())
    }

    fn context(&mut self, _: &Searcher, line: &SinkContext<'_>) -> io::Result<bool> {
        self.add('-', line.line_number(), line.bytes())
    }
}

fn naive(files: &[(String, bool)], request: &Grep) -> Vec<String> {
    let mut matcher = RegexMatcherBuilder::new();
    matcher.multi_line(true).word(request.word).case_insensitive(request.case == Case::Insensitive);
    let matcher = matcher.line_terminator((!request.multiline).then_some(b'\n'));
    let matcher = matcher.build(&request.patterns[0]).unwrap();
    let mut searcher = SearcherBuilder::new();
    searcher.multi_line(request.multiline).invert_match(request.invert);
    let mut searcher = searcher.before_context(request.before).after_context(request.after).build();
    let mut printed = Vec::new();
    for (index, (text, _)) in files.iter().enumerate() {
        searcher
            .search_slice(&matcher, text.as_bytes(), Printed(&name(index), &mut printed))
            .unwrap();
    }
    printed
}

fn name(index: usize) -> String {
    format!("d{}/f{index}", index / 2)
}

fn build(files: &[(String, bool)]) -> Tree {
    let tree = Tree::new(&[]);
    for (index, (text, is_crlf)) in files.iter().enumerate() {
        // Neighbours that would match, but that the policy or the request leaves out.
        for suffix in ["vault", "junk", "other"] {
            tree.write(format!("{}.{suffix}", name(index)), "a\nb kelp\n\nab é B x\n\n");
        }
        tree.write(name(index), text.replace('\n', if *is_crlf { "\r\n" } else { "\n" }));
    }
    tree
}

proptest! {
    #![proptest_config(super::seeded(80))]

    #[test]
    fn every_way_of_searching_agrees_with_a_naive_search(files in files(), request in requests(), pages in 1..4_usize) {
        let (tree, expected) = (build(&files), naive(&files, &request));
        let (deny, exclude) = (vec!["*.vault".into()], vec!["*.junk".into()]);
        let engine = Modes::new(Config { deny, exclude, ..tree.config() });
        let whole = engine.grep(&request).unwrap();
        prop_assert_eq!(&lines(&whole), &expected);
        prop_assert_eq!(whole.report.searched, files.len() as u64);
        for file in &whole.files {
            let bytes = std::fs::read(tree.path(&file.path)).unwrap();
            prop_assert!(file.lines().all(|line| bytes[line.byte_offset as usize..].starts_with(line.bytes)));
        }

        let streamed = engine.agreed(&request, |it| it.grep_stream(&request).collect::<Result<_, _>>()).unwrap();
        prop_assert_eq!(&lines(&GrepResult { files: streamed, report: Report::default() }), &expected);

        let (mut paged, mut offset) = (Vec::new(), Some(0));
        while let Some(from) = offset {
            let request = Grep { offset: from, limit: Some((expected.len() / pages).max(1)), ..request.clone() };
            let page = engine.grep(&request).unwrap();
            paged.extend(lines(&page));
            offset = page.report.next_offset;
            prop_assert_eq!(page.report.end == End::Limit, paged.len() < expected.len());
        }
        prop_assert_eq!(&paged, &expected);

        let first = std::fs::File::open(tree.path(name(0))).unwrap();
        let piped = engine.cold.grep_reader(&request, name(0), first).collect::<Result<_, _>>().unwrap();
        prop_assert_eq!(lines(&GrepResult { files: piped, report: Report::default() }), naive(&files[..1], &request));

        let mut by_time = engine.grep(&Grep { sort: Sort::Modified, ..request.clone() }).unwrap();
        by_time.files.sort_by(|a, b| a.path.cmp(&b.path));
        prop_assert_eq!(&by_time, &whole);

        let counts = |found: &GrepResult, wanted: bool| -> Vec<_> {
            found.files.iter().map(|it| (it.path.clone(), wanted.then_some(it.count))).collect()
        };
        for output in [GrepOutput::Count, GrepOutput::Files] {
            let counts_lines = output == GrepOutput::Count && !request.multiline;
            let found = engine.grep(&Grep { output, ..request.clone() }).unwrap();
            prop_assert_eq!(counts(&found, counts_lines), counts(&whole, counts_lines));
        }
    }
}

#[test]
fn a_wide_tree_comes_in_order_with_an_exact_account_of_each_page() {
    let tree = Tree::new(&[(".gitignore", "*7")]);
    let names: Vec<_> = (0..3000).map(|index| format!("{}/{index:04}", index / 1500)).collect();
    names.iter().for_each(|name| tree.write(name, "kiwi\n"));
    let found = tree.grep(Grep { limit: Some(1800), ..Grep::new("kiwi") });
    let kept = names.iter().filter(|name| !name.ends_with('7')).take(1800);
    assert_eq!(super::tree::paths(&found), kept.cloned().collect::<Vec<_>>());
    assert_eq!(found.report.skipped.count(crate::SkipReason::Ignored), 200);
    // The ignore file, the page, and the one entry that proves that there is more.
    assert_eq!(found.report.searched, 1 + 1800 + 1);
}
