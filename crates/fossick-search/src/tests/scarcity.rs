//! No threads, no descriptors, and panics.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use super::tree::read;
use super::tree::{Tree, engine_with_hook, paths, within};
use crate::sys::HookPoint;
use crate::{ErrorKind, Grep, SkipReason};

const EMFILE: i32 = if cfg!(windows) { 4 } else { 24 };

fn tree() -> Tree {
    Tree::new(&[("a", "kiwi"), ("d/b", "kiwi"), ("e/c", "kiwi")])
}

#[test]
fn with_no_threads_the_caller_searches_and_the_next_call_has_workers_again() {
    let (tree, caller) = (tree(), std::thread::current().id());
    let (can_spawn, on_caller) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let (allowed, count) = (can_spawn.clone(), on_caller.clone());
    let engine = engine_with_hook(&tree.config(), move |point, path| {
        let is_searched = point == HookPoint::OpenFile && path.file_name().unwrap().len() == 1;
        let is_here = is_searched && std::thread::current().id() == caller;
        count.fetch_add(usize::from(is_here), SeqCst);
        let is_refused = point == HookPoint::Spawn && !allowed.load(SeqCst);
        if is_refused { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(()) }
    });
    assert_eq!(read(&engine, "a").unwrap(), "kiwi");
    for expected_on_caller in [4, 0] {
        assert_eq!(paths(&engine.grep(&Grep::new("kiwi")).unwrap()), ["a", "d/b", "e/c"]);
        assert_eq!(on_caller.swap(0, SeqCst), expected_on_caller);
        can_spawn.store(true, SeqCst);
    }
}

#[test]
fn a_passing_shortage_of_descriptors_is_waited_out_and_a_lasting_one_is_an_error() {
    let tree = tree();
    for at in [HookPoint::OpenDir, HookPoint::OpenFile] {
        for (failures, expected) in [(5, Ok(3)), (usize::MAX, Err(ErrorKind::Exhausted))] {
            let tries = AtomicUsize::new(0);
            let engine = engine_with_hook(&tree.config(), move |point, _| {
                let fails = point == at && tries.fetch_add(1, SeqCst) < failures;
                if fails { Err(io::Error::from_raw_os_error(EMFILE)) } else { Ok(()) }
            });
            let found = engine.grep(&Grep::new("kiwi"));
            assert_eq!(found.map(|it| it.files.len()).map_err(|it| it.kind()), expected);
        }
    }
}

#[test]
fn an_unreadable_file_or_directory_costs_only_itself() {
    let tree = tree();
    let engine = engine_with_hook(&tree.config(), |_, path| {
        if path.ends_with("a") || path.ends_with("d") {
            Err(io::ErrorKind::PermissionDenied.into())
        } else {
            Ok(())
        }
    });
    let found = engine.grep(&Grep::new("kiwi")).unwrap();
    assert_eq!(paths(&found), ["e/c"]);
    assert!(found.report.skipped.examples(SkipReason::Unreadable).eq(["a", "d"]));
}

#[test]
fn a_panic_in_a_worker_fails_that_call_only() {
    let tree = tree();
    let engine = engine_with_hook(&tree.config(), |_, path| {
        if path.ends_with("d/b") { panic!("on purpose") } else { Ok(()) }
    });
    for _ in 0..5 {
        assert_eq!(engine.grep(&Grep::new("kiwi")).unwrap_err().kind(), ErrorKind::Internal);
        let read = read(&engine, "d/b");
        assert_eq!(read.unwrap_err().kind(), ErrorKind::Internal);
        assert_eq!(paths(&engine.grep(&within(&["e"], "kiwi")).unwrap()), ["e/c"]);
    }
}

#[test]
fn many_threads_share_one_engine() {
    let tree = tree();
    let engine = tree.engine();
    let expected = engine.grep(&Grep::new("kiwi"));
    std::thread::scope(|scope| {
        for _ in 0..32 {
            scope.spawn(|| {
                for _ in 0..20 {
                    drop(engine.grep_stream(&Grep::new("kiwi")));
                    assert_eq!(engine.grep(&Grep::new("kiwi")), expected);
                }
            });
        }
    });
}

#[cfg(all(unix, not(feature = "windows-path")))]
#[test]
#[cfg_attr(
    all(target_arch = "aarch64", target_env = "musl"),
    ignore = "under qemu, each file takes so much CPU time that no worker counts as waiting"
)]
fn more_workers_run_on_a_slow_file_system_unless_the_host_chose_their_number() {
    let tree = Tree::new(&[]);
    for index in 0..300 {
        tree.write(format!("d/{index}"), "kiwi");
    }
    let most_at_once = |threads| {
        let counts = Arc::new((AtomicUsize::new(0), AtomicUsize::new(0)));
        let shared = counts.clone();
        let config = crate::Config { threads, ..tree.config() };
        let engine = engine_with_hook(&config, move |point, _| {
            let (waiting, most) = &*shared;
            if point == HookPoint::OpenFile {
                most.fetch_max(waiting.fetch_add(1, SeqCst) + 1, SeqCst);
                // The round trip of a mount.
                std::thread::park_timeout(std::time::Duration::from_millis(5));
                waiting.fetch_sub(1, SeqCst);
            }
            Ok(())
        });
        assert_eq!(engine.grep(&Grep::new("kiwi")).unwrap().files.len(), 300);
        counts.1.load(SeqCst)
    };
    let with_stuck = |width| width + crate::limits::STUCK_WORKERS_PER_CALL;
    assert!(most_at_once(0) > with_stuck(2));
    assert!(most_at_once(2) <= with_stuck(2));
}
