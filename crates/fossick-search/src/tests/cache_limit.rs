//! One limit and one count cover all that an engine keeps between calls.

use super::documents::documents;
use super::modes::Counts;
use super::tree::{Tree, within};
use crate::{Config, Engine, Grep};

/// About how much each kind of file in [`project`] adds to the cache.
const KIND_BYTES: usize = 40_000;

/// A repository with documents, source files, many ignore rules and a git index, each in a directory
/// of its own.
fn project() -> Tree {
    let tree = Tree::new(&[("git/.gitignore", "*.log"), ("git/00000.log", "kiwi")]);
    for file in 0..4 {
        tree.write(format!("docs/{file}.pdf"), format!("DOC{file}iwik{}", "\n".repeat(10_000)));
        tree.write(format!("src/{file}.py"), format!("def f{file}():\n kiwi\n").repeat(100));
    }
    tree.write("rules/.ignore", (0..100).map(|rule| format!("{rule}\n")).collect::<String>());
    tree.write("rules/a", "kiwi");

    const TRACKED_FILES: u32 = 2500;
    let mut index = [*b"DIRC", 2_u32.to_be_bytes(), TRACKED_FILES.to_be_bytes()].concat();
    for file in 0..TRACKED_FILES {
        index.extend([0; 60]);
        index.extend(format!("\0\x0Dgit/{file:05}.log\0\0\0\0\0").bytes());
    }
    index.extend([1; 20]);
    tree.write(".git/index", index);
    tree
}

/// One search for each kind of file in [`project`].
fn searches() -> [Grep; 4] {
    [
        Grep { documents: documents(true).0, ..within(&["docs"], "kiwi") },
        Grep { definitions: true, ..within(&["src"], "kiwi") },
        within(&["rules"], "kiwi"),
        within(&["git"], "kiwi"),
    ]
}

/// Searches often enough for outlines to be kept.
fn search_thrice(engine: &Engine, request: &Grep) {
    for _ in 0..3 {
        assert!(!engine.grep(request).unwrap().files.is_empty(), "{request:?}");
    }
}

#[test]
fn the_count_grows_with_each_kind_and_is_zero_once_the_cache_is_cleared() {
    let tree = project();
    let new_engine = || Counts::engine(&Config::new(tree.path(""))).0;
    // Each kind has its own engine, since the indexer can free what an earlier search has kept.
    for request in searches() {
        let engine = new_engine();
        search_thrice(&engine, &request);
        assert!(engine.cache_bytes() >= KIND_BYTES, "{request:?}");
    }
    let engine = new_engine();
    for request in searches() {
        search_thrice(&engine, &request);
    }
    engine.warm(None, None).unwrap();
    assert!(engine.status().cache_bytes >= 4 * KIND_BYTES);
    engine.clear_cache();
    assert_eq!((engine.cache_bytes(), engine.status().cache_bytes), (0, 0));
}

#[test]
fn all_kinds_together_stay_within_the_limit() {
    let tree = project();
    for limit in [0, KIND_BYTES / 2, 2 * KIND_BYTES] {
        let engine = Engine::with_config(Config { cache_bytes: limit, ..tree.config() }).unwrap();
        for request in searches() {
            search_thrice(&engine, &request);
            assert!(engine.cache_bytes() <= limit, "{limit}: {request:?}");
        }
        engine.set_cache_limit(limit / 4);
        assert!(engine.cache_bytes() <= limit / 4);
    }
}

#[cfg(all(target_os = "linux", not(feature = "portable")))]
#[test]
fn documents_give_way_to_the_index_and_a_full_index_leaves_room_for_documents() {
    use std::sync::atomic::Ordering::SeqCst;

    use super::cache::{warmed, words};
    use super::tree::paths;

    let tree = Tree::new(&[(".ignore", "docs")]);
    tree.write("docs/last.pdf", format!("DOCiwik{}", "\n".repeat(8000)));
    for file in 0..100 {
        tree.write(format!("src/{file}"), words(file));
        tree.write(format!("docs/{file}.pdf"), format!("DOC{file}{}", "\n".repeat(10_000)));
    }
    let config = Config { cache_bytes: 100_000, ..tree.config() };
    let Some((alone, _)) = warmed(&tree, config.clone()) else { return };
    let (engine, _) = Counts::engine(&config);
    let (documents, extractor) = documents(true);
    let search = |path: &str| engine.grep(&Grep { documents, ..within(&[path], "kiwi") }).unwrap();
    // Files that are named one by one add nothing to the tree or the index.
    for file in 0..100 {
        search(&format!("docs/{file}.pdf"));
    }
    assert!(engine.cache_bytes() > config.cache_bytes * 3 / 4);
    engine.warm(None, None).unwrap();
    let status = engine.status();
    assert!(status.cache.reason.unwrap().contains("full"));
    assert!(status.indexed_files > alone.status().indexed_files * 3 / 4);
    assert!(status.cache_bytes <= config.cache_bytes);

    extractor.extractions.store(0, SeqCst);
    for _ in 0..2 {
        assert_eq!(paths(&search("docs/last.pdf")), ["docs/last.pdf"]);
    }
    assert_eq!(extractor.extractions.load(SeqCst), 1);
}
