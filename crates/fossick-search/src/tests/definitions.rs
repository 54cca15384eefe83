//! The definitions that grep's lines are within.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{fs, io};

use super::modes::Modes;
use super::tree::{Tree, lines, within};
use crate::limits::READ_MEMORY_BYTES;
use crate::sys::{HookPoint, Hooks, TestHooks};
use crate::{CancelToken, Config, End, Engine, Grep, GrepOutput, Threads, WorkContext};

const CODE: &str = "print(kiwi)\n\nclass Cart:\n    def peel(self):\n        return kiwi\n";

fn with_definitions(pattern: &str) -> Grep {
    Grep { definitions: true, ..Grep::new(pattern) }
}

/// Such as `5 Cart.peel`, for each line.
fn labels(engine: &Engine, request: &Grep) -> Vec<String> {
    let found = engine.grep(request).unwrap();
    let lines = found.files.iter().flat_map(|file| file.lines());
    lines.map(|it| format!("{} {}", it.number, it.within.map_or("-", |it| &it.qualified))).collect()
}

fn agreed_labels(modes: &Modes, request: &Grep) -> Vec<String> {
    modes.agreed(request, |engine| labels(engine, request))
}

#[test]
fn each_line_has_its_innermost_definition_however_the_file_is_saved() {
    let utf16 = format!("\u{feff}{CODE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [CODE.into(), CODE.replace('\n', "\r\n"), format!("\u{feff}{}", CODE.trim_end())];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let tree = Tree::new(&[]);
        tree.write("a.py", bytes);
        let modes = tree.modes();
        let request = Grep { before: 2, ..with_definitions("kiwi") };
        let expected = ["1 -", "3 Cart", "4 Cart.peel", "5 Cart.peel"];
        assert_eq!(agreed_labels(&modes, &request), expected);
        assert_eq!(agreed_labels(&modes, &Grep { offset: 3, ..request }), expected[3..]);
        let spanning = Grep { multiline: true, ..with_definitions(r":\s+return") };
        assert_eq!(agreed_labels(&modes, &spanning), expected[2..]);
        assert_eq!(agreed_labels(&modes, &Grep::new("return")), ["5 -"]);
    }
}

#[test]
fn a_file_of_many_blocks_has_definitions_and_a_huge_one_still_has_its_lines() {
    let padded = |lines| format!("{CODE}{}{CODE}", "x = 1\n".repeat(lines));
    let tree = Tree::new(&[("a.py", &padded(40_000)), ("b.py", &padded(400_000))]);
    let expected = ["5 Cart.peel", "40010 Cart.peel", "5 -", "400010 -"];
    assert_eq!(labels(&tree.engine(), &with_definitions("return")), expected);
}

#[test]
fn a_kept_outline_serves_only_its_own_text_and_lines() {
    let tree = Tree::new(&[("a.py", "def one():\n    fig\ndef two():\n    plum\n")]);
    let engine = Engine::new(tree.path("")).unwrap();
    assert_eq!(labels(&engine, &with_definitions("fig")), ["2 one"]);
    for _ in 0..4 {
        assert_eq!(labels(&engine, &with_definitions("plum")), ["4 two"]);
    }
    tree.write("a.py", "def uno():\n    fig\ndef two():\n    plum\n");
    assert_eq!(labels(&engine, &with_definitions("fig")), ["2 uno"]);
}

#[test]
fn a_definition_is_the_same_before_and_after_its_outline_is_kept() {
    for earlier in [1, fossick_outline::Outline::MAX_DEFINITIONS] {
        let text = format!("{}\n{CODE}", "def f():\n 1\n".repeat(earlier));
        let tree = Tree::new(&[("a.py", &text)]);
        let engine = Engine::new(tree.path("")).unwrap();
        let within = || {
            let found = engine.grep(&with_definitions("return")).unwrap();
            found.files[0].lines().next().unwrap().within.cloned().unwrap()
        };
        let first = within();
        assert_eq!(first.qualified, "Cart.peel");
        for _ in 0..4 {
            assert_eq!(within(), first);
        }
    }
}

#[test]
fn one_named_file_can_give_its_lines_whatever_the_output() {
    let tree = Tree::new(&[("d/a", "kiwi"), ("d/b", "kiwi")]);
    let search = |paths| {
        let output = GrepOutput::Files;
        lines(&tree.grep(Grep { output, lines_of_one_file: true, ..within(paths, "kiwi") }))
    };
    assert_eq!(search(&["d/a"]), ["d/a:1:kiwi"]);
    assert!(search(&["d"]).is_empty() && search(&["d/a", "d/b"]).is_empty());
}

#[test]
fn a_search_can_leave_each_file_early() {
    let tree = Tree::new(&[("a", &format!("kiwi\n{}kiwi\n", "x\n".repeat(100_000)))]);
    let request = Grep { max_file_bytes: Some(1), ..Grep::new("kiwi") };
    assert_eq!(lines(&tree.grep(request)), ["a:1:kiwi"]);
}

#[test]
fn lines_come_without_labels_when_the_engine_has_no_memory_for_them() {
    let tree = Tree::new(&[("a.py", CODE)]);
    let engine = tree.engine();
    let (has_reserved, reserved) = crossbeam_channel::bounded(0);
    let (release, released) = crossbeam_channel::bounded::<()>(0);
    let take_all = move |context: &WorkContext| {
        context.reserve(READ_MEMORY_BYTES)?;
        has_reserved.send(()).unwrap();
        released.recv().unwrap_err();
        Ok(())
    };
    std::thread::scope(|scope| {
        scope.spawn(|| engine.run(&CancelToken::new(), Threads::Workers, take_all));
        reserved.recv().unwrap();
        let found = engine.grep(&with_definitions("return")).unwrap();
        drop(release);
        assert_eq!(found.files[0].lines().next().unwrap().within, None);
        assert_eq!((found.report.end, found.report.skipped.unlabelled()), (End::Complete, 1));
    });
    assert_eq!(labels(&engine, &with_definitions("return")), ["5 Cart.peel"]);
}

#[test]
fn a_large_file_has_no_labels_once_half_of_the_time_is_gone() {
    let tree =
        Tree::new(&[("a.py", &format!("{}{CODE}", "x = 1\n".repeat(50_000))), ("b.py", CODE)]);
    let token = CancelToken::halfway_through(Duration::from_secs(60));
    let request = Grep { cancel: Some(token), ..with_definitions("return") };
    assert_eq!(labels(&tree.engine(), &request), ["50005 -", "5 Cart.peel"]);
    assert_eq!(tree.grep(request).report.skipped.unlabelled(), 1);
}

#[test]
fn a_large_file_with_crlf_is_labelled_for_each_kind_of_pattern() {
    let text = format!("{}{CODE}", "x = 1\n".repeat(50_000)).replace('\n', "\r\n");
    let tree = Tree::new(&[("a.py", &text)]);
    for pattern in ["return", r"\w{6} kiwi$", r"n kiwi\r", r"n\skiwi\n"] {
        let request = Grep { multiline: pattern.ends_with('n'), ..with_definitions(pattern) };
        assert_eq!(labels(&tree.engine(), &request), ["50005 Cart.peel"], "{pattern}");
    }
}

#[test]
fn a_large_file_that_changes_before_it_is_labelled_has_no_labels() {
    struct RenameAtSecondOpen(AtomicUsize);
    impl Hooks for RenameAtSecondOpen {
        fn at(&self, point: HookPoint, path: &Path) -> io::Result<()> {
            let is_open = point == HookPoint::OpenFile && path.ends_with("a.py");
            if is_open && self.0.fetch_add(1, SeqCst) == 1 {
                fs::write(path, fs::read_to_string(path)?.replace("peel", "cook"))?;
            }
            Ok(())
        }
    }
    let tree = Tree::new(&[("a.py", &format!("{}{CODE}", "x = 1\n".repeat(50_000)))]);
    let hooks = TestHooks(Some(Arc::new(RenameAtSecondOpen(AtomicUsize::new(0)))));
    let engine = Engine::with_hooks(&Config { cache_bytes: 0, ..tree.config() }, hooks).unwrap();
    assert_eq!(labels(&engine, &with_definitions("return")), ["50005 -"]);
    assert_eq!(labels(&engine, &with_definitions("return")), ["50005 Cart.cook"]);
}

#[test]
fn a_named_binary_file_is_reported_by_every_kind_of_engine() {
    let tree = Tree::new(&[("d/a", "fig"), ("wide", "k\0i\0w\0i\0")]);
    let request = within(&["d", "wide"], "kiwi");
    let encodings = tree.modes().agreed(&request, |engine| {
        let report = engine.grep(&request).unwrap().report;
        Vec::from_iter(report.skipped.named_binaries().first.iter().map(|it| it.probable_encoding))
    });
    assert_eq!(encodings, [Some("UTF-16LE")]);
}
