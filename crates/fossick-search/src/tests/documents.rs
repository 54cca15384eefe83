//! Searching documents, with a made-up format: `DOC`, then the text backwards.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use fossick_text::FileSource;

use super::modes::Modes;
use super::tree::{Tree, lines, paths, within};
use crate::{
    CancelToken, Config, DocumentKind, DocumentText, Documents, Engine, Error, ErrorKind,
    Extractor, Grep, SkipReason, Sort, Threads, WorkContext,
};

#[derive(Default)]
pub(super) struct Backwards {
    pub(super) extractions: AtomicUsize,
}

impl std::fmt::Debug for Backwards {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Backwards")
    }
}

impl Extractor for Backwards {
    fn kind_of(&self, name: &Path) -> Option<DocumentKind> {
        match name.extension()?.to_str()? {
            "pdf" => Some(DocumentKind::Binary),
            "ipynb" => Some(DocumentKind::Source),
            _ => None,
        }
    }

    fn may_be_document(&self, _: &Path, head: &[u8]) -> bool {
        head.starts_with(b"DOC")
    }

    fn extract(
        &self,
        file: &FileSource,
        _: &Path,
        _: &WorkContext,
    ) -> Result<Option<DocumentText>, Error> {
        self.extractions.fetch_add(1, SeqCst);
        match std::io::read_to_string(file.reader(0)).unwrap().strip_prefix("DOC") {
            Some("damaged") => Err(Error::new(ErrorKind::Corrupt, "damaged")),
            Some("busy") => Err(Error::new(ErrorKind::Exhausted, "busy")),
            Some("panic") => panic!("on purpose"),
            Some(text) => {
                let text = text.chars().rev().collect();
                Ok(Some(DocumentText { text, page_starts: vec![1, 3], ..DocumentText::default() }))
            }
            None => Ok(None),
        }
    }
}

pub(super) fn documents(all: bool) -> (Option<Documents>, &'static Backwards) {
    let extractor: &'static Backwards = Box::leak(Box::default());
    (Some(Documents { extractor, all }), extractor)
}

#[test]
fn a_document_is_searched_when_it_is_named_or_selected_by_its_extension() {
    let files =
        ["a.ipynb", "b.pdf", "c.vault.pdf", "d/e.pdf", "nameless"].map(|name| (name, "DOCiwik"));
    let tree = Tree::new(&files);
    let modes = Modes::new(Config { deny: vec!["*.vault.*".into()], ..tree.config() });
    let glob = |glob: &str| Grep { globs: vec![glob.into()], ..Grep::new("kiwi") };
    let cases: [(Grep, bool, &[&str], u64); 8] = [
        (Grep::new("kiwi"), false, &["a.ipynb"], 2),
        (glob("d/**"), false, &[], 1),
        (glob("*.*"), false, &["a.ipynb"], 2),
        (glob("*.{pdf,txt}"), false, &["b.pdf", "d/e.pdf"], 0),
        (glob("e.pdf"), false, &["d/e.pdf"], 0),
        (Grep { types: vec!["pdf".into()], ..Grep::new("kiwi") }, false, &["b.pdf", "d/e.pdf"], 0),
        (within(&["b.pdf", "d", "nameless"], "kiwi"), false, &["b.pdf", "nameless"], 1),
        (Grep::new("kiwi"), true, &["a.ipynb", "b.pdf", "d/e.pdf"], 0),
    ];
    for (request, all, expected, skipped) in cases {
        for sort in [Sort::Path, Sort::Modified] {
            let found =
                modes.grep(&Grep { documents: documents(all).0, sort, ..request.clone() }).unwrap();
            let mut found_paths = paths(&found);
            found_paths.sort();
            assert_eq!(found_paths, expected, "{request:?}");
            assert_eq!(found.report.skipped.count(SkipReason::Document), skipped, "{request:?}");
        }
    }
}

#[test]
fn a_hit_has_its_page_and_a_bad_document_costs_only_itself() {
    let tree = Tree::new(&[
        ("a.pdf", "DOCdamaged"),
        ("b.pdf", "DOCpanic"),
        ("c.pdf", "DOCiwik\ngif\niwik"),
        ("d.pdf", "kiwi, in a file that is only named so"),
    ]);
    let found = tree.grep(Grep {
        documents: documents(true).0,
        max_line_chars: Some(4),
        ..Grep::new("kiwi")
    });
    assert_eq!(lines(&found), ["c.pdf:1:kiwi", "c.pdf:3:kiwi", "d.pdf:1:kiwi"]);
    let pages = found.files.iter().flat_map(|file| file.lines().map(|line| line.page));
    assert!(pages.eq([Some(1), Some(2), None]));
    assert!(found.report.skipped.examples(SkipReason::Unreadable).eq(["a.pdf", "b.pdf"]));
}

#[test]
fn a_document_is_extracted_again_only_if_it_changed_or_the_cache_is_full() {
    let tree = Tree::new(&[("a.pdf", "DOCiwik"), ("b.pdf", "DOCdamaged")]);
    let (engine, (documents, extractor)) = (Engine::new(tree.path("")).unwrap(), documents(true));
    let search = || {
        let found = engine.grep(&Grep { documents, ..Grep::new("kiwi|plum") }).unwrap();
        (lines(&found).concat(), extractor.extractions.swap(0, SeqCst))
    };
    assert_eq!([search(), search()], [("a.pdf:1:kiwi".into(), 2), ("a.pdf:1:kiwi".into(), 0)]);
    tree.write("a.pdf", "DOCmulp");
    assert_eq!(search(), ("a.pdf:1:plum".into(), 1));
    engine.set_cache_limit(100);
    assert_eq!([search().1, search().1], [2, 2]);
}

#[test]
fn slow_reads_wait_their_turn_and_hold_up_no_search() {
    let (tree, token) = (Tree::new(&[("a", "kiwi")]), CancelToken::new());
    // Only the search worker and two decoders can start, so none that is held could be replaced.
    let threads = AtomicUsize::new(0);
    let engine =
        super::tree::engine_with_hook(&Config { threads: 1, ..tree.config() }, move |point, _| {
            let is_refused =
                point == crate::sys::HookPoint::Spawn && threads.fetch_add(1, SeqCst) >= 3;
            if is_refused { Err(std::io::ErrorKind::WouldBlock.into()) } else { Ok(()) }
        });
    let ((start, started), (release, released)) =
        (crossbeam_channel::unbounded(), crossbeam_channel::unbounded::<()>());
    std::thread::scope(|scope| {
        for _ in 0..2 {
            let (start, released) = (start.clone(), released.clone());
            let work = move |_: &WorkContext| {
                start.send(()).unwrap();
                let _ = released.recv();
                Ok(())
            };
            let read = || engine.run(&token, Threads::Compute, work);
            scope.spawn(move || assert_eq!(read().unwrap_err().kind(), ErrorKind::Cancelled));
            started.recv().unwrap();
        }
        assert_eq!(paths(&engine.grep(&Grep::new("kiwi")).unwrap()), ["a"]);
        token.cancel();
    });
    drop(release);
}

#[test]
fn a_failure_that_may_pass_is_not_kept() {
    for (text, extractions) in [("DOCdamaged", 1), ("DOCbusy", 2)] {
        let (tree, (documents, extractor)) = (Tree::new(&[("a.pdf", text)]), documents(true));
        let engine = Engine::new(tree.path("")).unwrap();
        for _ in 0..2 {
            let found = engine.grep(&Grep { documents, ..Grep::new("kiwi") }).unwrap();
            assert_eq!(found.report.skipped.count(SkipReason::Unreadable), 1);
        }
        assert_eq!(extractor.extractions.load(SeqCst), extractions, "{text}");
    }
}
