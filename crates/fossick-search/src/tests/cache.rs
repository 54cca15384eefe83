//! What the skip cache saves, and its limits. `cache_machine` holds it to its promise.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::SystemTime;

use proptest::prelude::*;
use proptest::sample::select;

use super::modes::{Counts, can_cache};
use super::tree::{Tree, paths};
use crate::sys::TestHooks;
use crate::{Case, Config, Engine, FeatureStatus, Grep};

/// `None` if temporary files are on a file system that is never cached.
fn warmed(tree: &Tree, config: Config) -> Option<(Engine, Arc<Counts>)> {
    if !can_cache(&tree.path("")) {
        return None;
    }
    let counts = Arc::new(Counts::default());
    let engine = Engine::with_hooks(&config, TestHooks(Some(counts.clone()))).unwrap();
    engine.warm(None, None).unwrap();
    Some((engine, counts))
}

fn fifty_files() -> Tree {
    let tree = Tree::new(&[("d/hit", "struct quince_ops \u{212A}umquat"), ("d/.gitignore", "*.o")]);
    (0..50).for_each(|index| {
        tree.write(format!("d/{index}"), format!("apple number {index}\n").repeat(9))
    });
    tree
}

#[test]
fn each_kind_of_pattern_with_a_literal_skips_files() {
    let tree = fifty_files();
    let Some((engine, world)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    let folded = Grep { case: Case::Insensitive, ..Grep::new("KUMQUAT") };
    for request in [
        Grep::new("quince_ops"),
        folded,
        Grep::new("damson_x|quince_o"),
        Grep::new(r"struct \w+_ops"),
    ] {
        world.opened_files.store(0, SeqCst);
        let found = engine.grep(&request).unwrap();
        assert!(world.opened_files.load(SeqCst) < 10, "{request:?}");
        assert_eq!((paths(&found), found.report.searched), (vec!["d/hit".into()], 52));
    }
}

#[test]
fn a_change_that_follows_an_overflow_of_the_event_queue_is_seen() {
    let tree = fifty_files();
    let Some((engine, _)) = warmed(&tree, Config { watch: true, ..Config::new(tree.path("")) })
    else {
        return;
    };
    let queue = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    tree.write("one", "");
    tree.write("two", "");
    engine.warm(None, None).unwrap();
    // Events for two files in turn are never merged.
    let files = ["one", "two"].map(|it| File::options().write(true).open(tree.path(it)).unwrap());
    for event in 0..=queue.trim().parse::<usize>().unwrap() {
        files[event % 2].write_all_at(b"x", 0).unwrap();
    }
    tree.write("d/7", "damson_jam, and longer than before".repeat(9));
    assert_eq!(paths(&engine.grep(&Grep::new("damson_jam")).unwrap()), ["d/7"]);
}

#[test]
fn the_host_can_cap_clear_and_turn_off_the_cache() {
    let tree = fifty_files();
    let Some((engine, _)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    let (full, expected) = (engine.cache_bytes(), tree.grep(Grep::new("quince")));
    engine.clear_cache();
    assert!(full > 0 && engine.cache_bytes() == 0);
    for limit in [full - 1000, full / 2, 0] {
        engine.set_cache_limit(limit);
        engine.warm(None, None).unwrap();
        assert!(engine.cache_bytes() <= limit);
        assert_eq!(engine.grep(&Grep::new("quince")).unwrap(), expected);
        engine.set_cache_limit(100 * full);
        engine.warm(None, None).unwrap();
        assert_eq!(engine.status().indexed_files, 52);
    }
}

#[test]
fn the_status_says_what_is_on_and_why_the_rest_is_not() {
    let tree = fifty_files();
    let config = Config { watch: true, ..Config::new(tree.path("")) };
    let Some((engine, _)) = warmed(&tree, config) else { return };
    let status = engine.status();
    assert_eq!([status.cache, status.watch], [FeatureStatus::on(), FeatureStatus::on()]);
    assert_eq!((status.indexed_files, status.watched_dirs, status.is_indexing), (52, 2, false));

    engine.set_cache_limit(status.cache_bytes);
    let cache = engine.status().cache;
    assert!(cache.is_on && cache.reason.unwrap().contains("full"));

    engine.set_cache_limit(0);
    let status = engine.status();
    assert_eq!((status.cache.is_on, status.watch.is_on, status.cache_bytes), (false, false, 0));
    assert!(status.watch.reason.unwrap().contains("needs the cache"));

    let cache = Engine::new("/proc/self").unwrap().status().cache;
    assert!(!cache.is_on && cache.reason.unwrap().contains("ext4"));
}

#[test]
fn a_file_that_keeps_changing_has_one_summary() {
    let tree = fifty_files();
    let Some((engine, _)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    for length in 1..5 {
        tree.write("d/7", "damson ".repeat(length));
        engine.warm(None, None).unwrap();
        assert_eq!(engine.status().indexed_files, 52);
    }
}

#[test]
fn a_deleted_directory_gives_its_memory_back() {
    let tree = fifty_files();
    let Some((engine, _)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    let full = engine.cache_bytes();
    std::fs::remove_dir_all(tree.path("d")).unwrap();
    // Changes the stamp even where the clock is coarse, which this world pretends it is not.
    File::open(tree.path("")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    engine.warm(None, None).unwrap();
    assert!(engine.cache_bytes() < full / 4);
}

const PIECE: &str = r"(ab|abc|kelp|KELP|Sk|ſ|K|é|É|潮汐|_a| |\\n|\\r|\.|\\w|\\s|\[a-c\]|\[ks\]|\[\^a\]|\(\?-u:\\xE2\)|\\b|\$)";

fn regexes() -> impl Strategy<Value = String> {
    PIECE.prop_recursive(3, 12, 4, |inner| {
        prop_oneof![
            3 => prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
            1 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("(?:{a}|{b})")),
            1 => (inner.clone(), select(&["?", "*", "+", "{2}"][..])).prop_map(|(a, op)| format!("(?:{a}){op}")),
            1 => inner.prop_map(|a| format!("(?i:{a})")),
        ]
    })
}

/// A regex, with a text that is made from it, so that most cases have a match to miss.
fn matching_pairs() -> impl Strategy<Value = (String, Vec<u8>)> {
    (regexes(), any::<bool>()).prop_flat_map(|(regex, folds)| {
        let sample = format!(
            "{}{}",
            if folds { "(?i)" } else { "" },
            regex.replace(r"\b", "").replace('$', "")
        );
        (Just(regex), prop::string::bytes_regex(&sample).unwrap())
    })
}

#[test]
fn the_filter_never_rules_out_a_file_that_matches() {
    let (file, matched) = (tempfile::tempfile().unwrap(), AtomicUsize::new(0));
    let cases = select(&[Case::Sensitive, Case::Insensitive, Case::Smart][..]);
    let strategy = (matching_pairs(), cases, any::<[bool; 3]>(), 0..4);
    let mut runner = proptest::test_runner::TestRunner::new(super::seeded(500));
    let outcome =
        runner.run(&strategy, |((regex, text), case, [multiline, dot_all, word], saved)| {
            let lossy = String::from_utf8_lossy(&text);
            let bytes = match saved {
                0 => lossy.replace('\n', "\r\n").into(),
                1 => format!("\u{FEFF}{lossy}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => text,
            };
            let request =
                Grep { case, multiline, dot_all, word: word && dot_all, ..Grep::new(regex) };
            matched.fetch_add(
                usize::from(crate::fuzzing::check_filter(&request, &bytes, &file)),
                SeqCst,
            );
            Ok(())
        });
    outcome.unwrap();
    assert!(matched.into_inner() > 50);
}
