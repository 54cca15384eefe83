//! What the cache saves, and its limits. `cache_machine` holds it to its promise.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::modes::{Counts, absent_word, can_cache};
use super::tree::{Tree, paths, within};
use crate::cache::index_share;
use crate::sys::{HookPoint, Hooks, TestHooks};
use crate::{Case, Config, Engine, FeatureStatus, Grep};

/// An engine whose cache is full, with its counters. `None` if temporary files are on a file system
/// that is never cached.
pub(super) fn warmed(tree: &Tree, config: Config) -> Option<(Engine, Arc<Counts>)> {
    if !can_cache(&tree.path("")) {
        return None;
    }
    let (engine, counts) = Counts::engine(&config);
    engine.warm(None, None).unwrap();
    Some((engine, counts))
}

pub(super) fn fifty_files() -> Tree {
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
        Grep::new("struct.*_ops"),
        Grep::new("ops"),
    ] {
        world.opened_files.store(0, SeqCst);
        let found = engine.grep(&request).unwrap();
        assert!(world.opened_files.load(SeqCst) < 10, "{request:?}");
        assert_eq!((paths(&found), found.report.searched), (vec!["d/hit".into()], 52));
    }
}

#[test]
fn the_rules_above_a_search_are_read_once_and_again_after_each_change() {
    let tree =
        Tree::new(&[("a/b/x", "fig"), ("a/b/y", "fig"), (".git/config", ""), (".ignore", "z")]);
    let Some((engine, counts)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    let found = |pattern| paths(&engine.grep(&within(&["a/b"], pattern)).unwrap());
    assert_eq!(found("fig"), ["a/b/x", "a/b/y"]);
    assert_eq!(counts.of(|| found("an_absent_word")).1, 0);

    tree.write(".ignore", "x\n");
    assert_eq!(found("fig"), ["a/b/y"]);
    tree.write("a/.ignore", "!x");
    assert_eq!(found("fig"), ["a/b/x", "a/b/y"]);
    tree.write(".git/info/exclude", "Y");
    assert_eq!(found("fig"), ["a/b/x", "a/b/y"]);
    tree.write(".git/config", "[core]\nignoreCase = true");
    assert_eq!(found("fig"), ["a/b/x"]);
    std::fs::remove_file(tree.path("a/.ignore")).unwrap();
    assert_eq!(found("fig"), [""; 0]);
}

/// Permissions do not hold for root, so only another user can see this fail.
#[cfg(unix)]
#[test]
fn a_directory_that_can_no_longer_be_entered_is_reported_as_with_no_cache() {
    use std::os::unix::fs::PermissionsExt;

    let tree = Tree::new(&[("d/x", "fig"), ("d/y", "fig")]);
    let Some((engine, _)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    let chmod = |mode| std::fs::set_permissions(tree.path("d"), PermissionsExt::from_mode(mode));
    let skipped = |engine: &Engine| -> Vec<_> {
        engine.grep(&Grep::new("fig")).unwrap().report.skipped.iter().collect()
    };
    chmod(0o444).unwrap();
    let (warm, fresh) = (skipped(&engine), skipped(&Engine::new(tree.path("")).unwrap()));
    chmod(0o755).unwrap();
    assert_eq!(warm, fresh);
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
    let (full, expected) = (engine.index_bytes(), tree.grep(Grep::new("quince")));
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

    let used = engine.index_bytes();
    engine.set_cache_limit((used..).find(|&limit| index_share(limit) == used).unwrap());
    let cache = engine.status().cache;
    assert!(cache.is_on && cache.reason.unwrap().contains("full"));

    engine.set_cache_limit(0);
    let status = engine.status();
    assert_eq!((status.cache.is_on, status.watch.is_on, status.cache_bytes), (false, false, 0));
    assert!(status.watch.reason.unwrap().contains("needs the cache"));

    let cache = Engine::new("/proc/self").unwrap().status().cache;
    assert!(!cache.is_on && cache.reason.unwrap().contains("not on a local"));
}

#[test]
fn a_file_that_keeps_changing_is_indexed_once() {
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
    let full = engine.index_bytes();
    std::fs::remove_dir_all(tree.path("d")).unwrap();
    // Changes the stamp even where the clock is coarse, which this world pretends it is not.
    File::open(tree.path("")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    engine.warm(None, None).unwrap();
    assert!(engine.index_bytes() < full / 4);
}

#[test]
fn capitals_and_far_apart_words_are_told_apart() {
    let filler = "some ordinary line\n".repeat(8000);
    let tree = Tree::new(&[("small", "pm_resume"), ("capitals", "PM_RESUME")]);
    tree.write("large", format!("damson\n{filler}quince\n"));
    let Some((engine, counts)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    for (request, expected) in [
        (Grep::new("PM_RESUME"), &["capitals"][..]),
        (Grep::new("pm_resume"), &["small"]),
        (Grep { case: Case::Insensitive, ..Grep::new("pm_resume") }, &["capitals", "small"]),
        (Grep::new("damson.*quince"), &[]),
        (Grep { multiline: true, dot_all: true, ..Grep::new("damson.*quince") }, &["large"]),
    ] {
        let (found, opened, _) = counts.of(|| engine.grep(&request).unwrap());
        assert_eq!(
            (paths(&found), opened),
            (expected.iter().map(|&it| it.into()).collect(), expected.len())
        );
    }
}

/// Text that shares few grams with that of another `seed`.
pub(super) fn words(seed: u64) -> String {
    (0..200)
        .map(|at| format!("{:x} ", (seed * 200 + at).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40))
        .collect()
}

#[test]
fn a_full_cache_replaces_what_is_stale() {
    let tree = Tree::new(&[]);
    (0..20).for_each(|file| tree.write(format!("{file}"), words(file)));
    let Some((engine, counts)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    let limit = engine.index_bytes() * 2;
    engine.set_cache_limit(limit);
    for round in 1..8 {
        (0..20).for_each(|file| tree.write(format!("{file}"), words(round * 20 + file)));
        // The first may only make room.
        engine.warm(None, None).unwrap();
        engine.warm(None, None).unwrap();
        let (_, opened, _) = counts.of(|| engine.grep(&Grep::new("quince")).unwrap());
        assert!(opened == 0 && engine.cache_bytes() <= limit, "round {round}: {opened} opened");
    }
}

#[test]
fn the_projects_files_push_out_ignored_ones() {
    let tree = Tree::new(&[(".gitignore", "out")]);
    (0..40).for_each(|file| tree.write(format!("src/{file}"), words(file)));
    (0..200).for_each(|file| tree.write(format!("out/{file}"), words(100 + file)));
    let Some((alone, _)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    // Under so small a cap, segments are not merged, and the project takes over half of it.
    let cache_bytes = alone.index_bytes() * 3;
    let (engine, counts) = Counts::engine(&Config { cache_bytes, ..Config::new(tree.path("")) });
    engine.grep(&Grep { paths: vec!["out".into()], ..absent_word() }).unwrap();
    engine.grep(&absent_word()).unwrap();
    engine.warm(None, None).unwrap();
    engine.warm(None, None).unwrap();
    let (found, opened, _) = counts.of(|| engine.grep(&Grep::new("quince")).unwrap());
    assert!(found.report.searched == 41 && opened <= 1, "{opened} opened");
    assert!(engine.cache_bytes() <= cache_bytes);
}

/// Lines with too many different grams to index.
fn random_letters() -> Vec<u8> {
    let mix = |value: u64| (value ^ value >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let letter = |at| b'a' + ((mix(mix(at)) >> 32) % 26) as u8;
    (0..200_000).map(|at| if at % 80 == 79 { b'\n' } else { letter(at) }).collect()
}

#[test]
fn a_file_that_could_not_be_indexed_is_tried_again_when_it_changes() {
    let tree = Tree::new(&[]);
    tree.write("data", random_letters());
    let Some((engine, _)) = warmed(&tree, Config::new(tree.path(""))) else { return };
    assert_eq!(engine.status().indexed_files, 0);
    tree.write("data", "plain words");
    engine.warm(None, None).unwrap();
    assert_eq!(engine.status().indexed_files, 1);
}

/// Sets the clock just far enough on for stamps to be stable, and notes what is written back.
#[derive(Default)]
struct JustWritten(Mutex<Vec<PathBuf>>);

impl Hooks for JustWritten {
    fn at(&self, point: HookPoint, path: &Path) -> io::Result<()> {
        if point == HookPoint::WriteBack {
            self.0.lock().unwrap().push(path.file_name().unwrap().into());
        }
        Ok(())
    }

    fn now(&self) -> SystemTime {
        SystemTime::now() + Duration::from_secs(3)
    }
}

#[test]
fn only_what_is_indexed_is_forced_to_disk() {
    let tree = Tree::new(&[("text", "words"), ("binary", "\0")]);
    tree.write("random", random_letters());
    if !can_cache(&tree.path("")) {
        return;
    }
    let hooks = Arc::new(JustWritten::default());
    let config = Config::new(tree.path(""));
    Engine::with_hooks(&config, TestHooks(Some(hooks.clone()))).unwrap().warm(None, None).unwrap();
    assert_eq!(*hooks.0.lock().unwrap(), [Path::new("text")]);
}
