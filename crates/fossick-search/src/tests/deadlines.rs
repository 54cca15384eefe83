//! Calls return, and the engine goes on, while workers are stuck.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::tree::{Tree, by_path, engine_with_hook, paths, within};
use crate::sys::HookPoint;
use crate::{CancelToken, Config, End, Engine, ErrorKind, Grep, Threads, WorkContext};

/// An engine whose workers block at a chosen point, until this value is dropped.
struct BlockedEngine {
    engine: Engine,
    has_blocked: Receiver<()>,
    _release: Sender<()>,
}

fn blocked(tree: &Tree, threads: usize, at: HookPoint) -> BlockedEngine {
    let ((report_block, has_blocked), (_release, released)) = (unbounded(), unbounded::<()>());
    let engine = engine_with_hook(&Config { threads, ..tree.config() }, move |point, path| {
        if point == at && (at == HookPoint::Compile || path.ends_with("stuck")) {
            let _ = report_block.send(());
            let _ = released.recv();
        }
        Ok(())
    });
    BlockedEngine { engine, has_blocked, _release }
}

fn soon(request: Grep) -> Grep {
    Grep { timeout: Some(Duration::from_millis(1500)), ..request }
}

#[test]
fn a_timeout_keeps_what_was_found_on_both_sides_of_a_stuck_file_or_listing() {
    for (stuck, point) in [("stuck", HookPoint::OpenFile), ("stuck/x", HookPoint::OpenDir)] {
        let tree = Tree::new(&[("a", "kiwi"), (stuck, "kiwi"), ("t", "kiwi"), ("z/z", "kiwi")]);
        let blocked = blocked(&tree, 1, point);
        let found = blocked.engine.grep(&soon(Grep::new("kiwi"))).unwrap();
        assert_eq!(paths(&found), ["a", "t", "z/z"]);
        assert_eq!((found.report.end, found.report.next_offset), (End::Timeout, None));
    }
}

#[test]
fn a_timeout_with_nothing_found_is_an_error_with_advice() {
    let tree = Tree::new(&[("stuck", "kiwi")]);
    for point in [HookPoint::OpenFile, HookPoint::Compile] {
        let request = Grep { timeout: Some(Duration::from_millis(20)), ..Grep::new("kiwi") };
        let error = blocked(&tree, 1, point).engine.grep(&request).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Timeout);
        assert_eq!(error.hint(), Some(&crate::Hint::SlowSearch));
    }
}

#[test]
fn a_budget_that_is_met_before_a_stuck_file_does_not_wait_for_it() {
    let tree = Tree::new(&[("a", "kiwi\nkiwi"), ("stuck", "kiwi")]);
    let found = blocked(&tree, 1, HookPoint::OpenFile)
        .engine
        .grep(&Grep { limit: Some(1), ..Grep::new("kiwi") });
    assert_eq!(found.unwrap().report.end, End::Limit);
}

#[test]
fn a_stream_yields_while_the_walk_is_stuck_and_another_thread_cancels_it() {
    let tree = Tree::new(&[("a", "kiwi"), ("stuck", "kiwi")]);
    let (blocked, token) = (blocked(&tree, 2, HookPoint::OpenFile), CancelToken::new());
    let mut stream =
        blocked.engine.grep_stream(&Grep { cancel: Some(token.child()), ..Grep::new("kiwi") });
    assert_eq!(stream.next().unwrap().unwrap().path, Path::new("a"));
    std::thread::scope(|scope| {
        scope.spawn(|| blocked.has_blocked.recv().map(|()| token.cancel()));
        assert!(stream.next().is_none());
    });
    assert_eq!(stream.report().end, End::Cancelled);
}

#[test]
fn stuck_workers_are_replaced_and_dropping_the_engine_does_not_wait_for_them() {
    let tree = Tree::new(&[("a", "kiwi"), ("stuck", "kiwi")]);
    let BlockedEngine { engine, has_blocked, _release } = blocked(&tree, 1, HookPoint::OpenFile);
    for _ in 0..4 {
        let abandoned = engine.grep_stream(&within(&["stuck"], "kiwi"));
        has_blocked.recv().unwrap();
        drop(abandoned);
        assert_eq!(paths(&engine.grep(&within(&["a"], "kiwi")).unwrap()), ["a"]);
    }
    drop(engine);
}

#[test]
fn dropping_a_stream_stops_its_walk() {
    let tree = Tree::new(&[("stuck", "kiwi"), ("z/stuck", "kiwi")]);
    let BlockedEngine { engine, has_blocked, _release } = blocked(&tree, 1, HookPoint::OpenFile);
    let stream = engine.grep_stream(&Grep::new("kiwi"));
    has_blocked.recv().unwrap();
    drop((stream, _release, engine));
    // The channel closes when the last worker has gone, with the second file never opened.
    assert!(has_blocked.recv().is_err());
}

#[test]
fn a_stream_that_nobody_reads_holds_no_worker() {
    let tree = Tree::new(&[("a", "kiwi"), ("big", &"kiwi\n".repeat(400_000))]);
    // Only one thread can ever start, so a worker that was held could not be replaced.
    let has_started = AtomicBool::new(false);
    // Under an emulator, this takes longer than the default deadline.
    let config = Config { threads: 1, timeout: Duration::from_secs(300), ..tree.config() };
    let engine = engine_with_hook(&config, move |point, _| {
        let is_refused = point == HookPoint::Spawn && has_started.swap(true, SeqCst);
        if is_refused { Err(std::io::ErrorKind::WouldBlock.into()) } else { Ok(()) }
    });
    let mut stream = engine.grep_stream(&within(&["big"], "kiwi"));
    let first = stream.next().unwrap().unwrap().count;
    // Between two of these, the stream searches a block, until it has to wait for its reader.
    for _ in 0..40 {
        assert_eq!(paths(&engine.grep(&within(&["a"], "kiwi")).unwrap()), ["a"]);
    }
    assert_eq!(first + stream.map(|part| part.unwrap().count).sum::<u64>(), 400_000);
}

#[test]
fn a_token_that_is_already_cancelled_ends_every_kind_of_call() {
    let (tree, token) = (Tree::new(&[("a", "kiwi")]), CancelToken::new());
    token.cancel();
    let (engine, cancel) = (tree.engine(), Some(token));
    assert_eq!(
        engine.grep(&Grep { cancel: cancel.clone(), ..Grep::new("k") }).unwrap().report.end,
        End::Cancelled
    );
    assert_eq!(
        engine.glob(&crate::Glob { cancel: cancel.clone(), ..by_path(&["*"]) }).unwrap().report.end,
        End::Cancelled
    );
    let job = engine.run(&cancel.unwrap(), Threads::Workers, |_| Ok(()));
    assert_eq!(job.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_job_keeps_what_it_sent_before_it_stuck() {
    let (tree, token) = (Tree::new(&[]), CancelToken::new());
    let (_release, released) = unbounded::<()>();
    let work = move |_: &WorkContext, send: &dyn Fn(u8)| {
        send(1);
        let _ = released.recv();
        Ok(())
    };
    let mut received = Vec::new();
    let job = tree.engine().run_with_events(&token, Threads::Workers, work, |item| {
        received.push(item);
        token.cancel();
    });
    assert_eq!((job.unwrap_err().kind(), received), (ErrorKind::Cancelled, vec![1]));
}

#[test]
fn a_reader_is_searched_as_it_arrives_and_a_cancellation_does_not_wait_for_it() {
    let (tree, token) = (Tree::new(&[]), CancelToken::new());
    let (reader, mut writer) = std::io::pipe().unwrap();
    let request = Grep { cancel: Some(token.clone()), ..Grep::new("kiwi") };
    let mut stream = tree.engine().grep_reader(&request, "pipe", reader);
    for number in [2, 4] {
        std::io::Write::write_all(&mut writer, b"fig\nkiwi\n").unwrap();
        assert_eq!(stream.next().unwrap().unwrap().lines().next().unwrap().number, number);
    }
    token.cancel();
    assert!(stream.next().is_none());
    assert_eq!(stream.report().end, End::Cancelled);
}

#[test]
fn a_stuck_subdirectory_costs_a_listing_only_its_counts() {
    let tree = Tree::new(&[("a/x", ""), ("stuck/x", "")]);
    let (blocked, token) = (blocked(&tree, 2, HookPoint::OpenDir), CancelToken::new());
    let listed = std::thread::scope(|scope| {
        scope.spawn(|| blocked.has_blocked.recv().map(|()| token.cancel()));
        blocked.engine.list_directory("".as_ref(), None, Some(token.clone())).unwrap()
    });
    assert_eq!(Vec::from_iter(listed.entries.iter().map(|entry| entry.files)), [None, None]);

    let timeout = Some(Duration::from_millis(20));
    let error = blocked.engine.list_directory("stuck".as_ref(), timeout, None).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
}
