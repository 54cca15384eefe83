//! The index that is kept between runs. These trust stamps, so that they run on macOS and Windows too.

use std::fs;
use std::path::{Path, PathBuf};

use fossick_testing::{available_or_noted, has_links};

use super::modes::Counts;
use super::tree::{Tree, paths};
use crate::{AgentIgnore, Config, Engine, Error, ErrorKind, Glob, Grep, StoredIndex};

const FILES: [(&str, &str); 5] = [
    ("a/hit", "quince"),
    ("a/other", "apple"),
    ("b/c/other", "banana"),
    ("b/picture", "\0"),
    ("vault/private_name", "damson"),
];

fn config(tree: &Tree) -> Config {
    let index_dir = Some(tree.path("../cache"));
    Config { index_dir, trust_stamps: true, ..Config::new(tree.path("")) }
}

fn build(config: &Config) -> Result<StoredIndex, Error> {
    Counts::engine(config).0.warm(None, None)?;
    Ok(StoredIndex::find(config.index_dir.as_ref().unwrap(), &config.root).unwrap())
}

/// Searches from a new engine that only reads the index. Checks the answer against a cold one, and
/// gives the number of files that were opened.
#[track_caller]
fn opened_by_search(config: &Config, word: &str) -> usize {
    let (engine, counts) = Counts::engine(&Config { update_cache: false, ..config.clone() });
    let cold = Engine::with_config(Config { cache_bytes: 0, ..config.clone() }).unwrap();
    let (found, opened, _) = counts.of(|| engine.grep(&Grep::new(word)));
    assert_eq!(found, cold.grep(&Grep::new(word)));
    assert_eq!(engine.glob(&Glob::new("**")), cold.glob(&Glob::new("**")));
    opened
}

fn files_of(index: &StoredIndex) -> Vec<PathBuf> {
    let files = index.location().read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| !file.ends_with("lock")).collect()
}

#[test]
fn a_new_engine_uses_it_at_or_below_its_root_and_sees_changes() {
    let tree = Tree::new(&FILES);
    assert_eq!(build(&config(&tree)).unwrap().check(), Ok(4));
    assert_eq!(opened_by_search(&config(&tree), "quince"), 1);
    assert_eq!(opened_by_search(&Config { root: tree.path("b"), ..config(&tree) }, "quince"), 0);

    tree.write("b/c/other", "quince, and longer");
    tree.write("b/new", "quince");
    assert_eq!(opened_by_search(&config(&tree), "quince"), 3);
    // An engine further down brings its own part up to date, and keeps the rest.
    assert_eq!(build(&Config { root: tree.path("b"), ..config(&tree) }).unwrap().check(), Ok(5));
    assert_eq!(opened_by_search(&config(&tree), "nowhere"), 0);
}

#[test]
fn nothing_is_written_unless_it_is_asked_for() {
    let tree = Tree::new(&FILES);
    assert_eq!(opened_by_search(&config(&tree), "quince"), FILES.len());
    assert!(!tree.path("../cache").exists());
}

#[test]
#[cfg(windows)]
fn it_is_kept_only_in_the_users_profile() {
    let (tree, open_to_all) = (Tree::new(&FILES), tempfile::tempdir_in(r"C:\ProgramData").unwrap());
    let config = Config { index_dir: Some(open_to_all.path().into()), ..config(&tree) };
    assert!(build(&config).unwrap_err().to_string().contains("profile"));
    assert_eq!(opened_by_search(&config, "quince"), FILES.len());
}

#[test]
fn a_rewrite_that_keeps_the_size_and_the_modification_time_is_seen() {
    let tree = Tree::new(&FILES);
    build(&config(&tree)).unwrap();
    let modified = tree.path("b/c/other").metadata().unwrap().modified().unwrap();
    // The tests' clock takes any stamp as stable, so the real one must have ticked.
    while tree.path("../tick").metadata().and_then(|it| it.modified()).ok() <= Some(modified) {
        tree.write("../tick", "x");
    }
    tree.write("b/c/other", "quince");
    let file = fs::File::options().write(true).open(tree.path("b/c/other")).unwrap();
    file.set_modified(modified).unwrap();
    assert_eq!(opened_by_search(&config(&tree), "quince"), 2);
}

#[test]
#[cfg(unix)]
fn only_its_owner_can_read_it() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    let tree = Tree::new(&FILES);
    let index = build(&config(&tree)).unwrap();
    for path in files_of(&index).iter().map(PathBuf::as_path).chain([index.location()]) {
        assert_eq!(path.metadata().unwrap().mode() & 0o077, 0, "{path:?}");
    }
    fs::set_permissions(index.location(), fs::Permissions::from_mode(0o777)).unwrap();
    assert_eq!(opened_by_search(&config(&tree), "quince"), FILES.len());
}

#[test]
fn it_holds_nothing_of_denied_or_secret_files() {
    let tree =
        Tree::new(&[&FILES[..], &[(".env", "elderberry"), ("a/denied_name", "damson")]].concat());
    build(&config(&tree)).unwrap();
    let denying = Config { deny: vec!["vault".into(), "denied_*".into()], ..config(&tree) };
    // What a wider policy has stored shows nothing to a narrower one.
    assert_eq!(opened_by_search(&denying, "damson"), 1);

    let index = build(&denying).unwrap();
    assert_eq!(index.check(), Ok(3));
    for file in files_of(&index) {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        assert!(!["vault", "private_name", "denied_name"].iter().any(|name| text.contains(name)));
    }
    // And what a narrower one has left out hides nothing from a wider one.
    assert_eq!(opened_by_search(&config(&tree), "damson"), 3);

    // An engine further down with a wider policy does not put it back.
    assert_eq!(build(&Config { root: tree.path("a"), ..config(&tree) }).unwrap().check(), Ok(3));
    assert_eq!(build(&config(&tree)).unwrap().check(), Ok(5));
}

#[test]
fn the_next_save_drops_the_text_of_a_file_that_has_been_given_a_secret_name() {
    let words: String =
        (0..5000_u32).map(|it| format!("{:x}\n", it.wrapping_mul(0x9E37_79B9))).collect();
    // The engine searches `b`, so only with the path "" does it see the rename before it saves.
    for (from, to, path) in
        [("a/notes", "a/live.env", ""), ("a/notes", "a/live.env", "b"), ("a", ".ssh", "b")]
    {
        let tree = Tree::new(&[("a/notes", &words)]);
        (0..20).for_each(|number| tree.write(format!("b/{number}"), "apple"));
        let index = build(&config(&tree)).unwrap();
        let bytes = index.bytes();
        fs::rename(tree.path(from), tree.path(to)).unwrap();
        tree.write("b/0", "quince, and longer");

        let (engine, _) = Counts::engine(&config(&tree));
        let paths = vec![path.into()];
        engine.grep(&Grep { paths, skip_secrets: true, ..Grep::new("quince") }).unwrap();
        // The save is in the background. It deletes the old segments last.
        let give_up = std::time::Instant::now() + std::time::Duration::from_secs(60);
        while index.check() != Ok(20) || index.bytes() > bytes / 4 {
            assert!(std::time::Instant::now() < give_up, "{to}: the text is still stored");
            std::thread::yield_now();
        }
    }
}

#[test]
fn it_holds_nothing_that_a_secret_link_leads_to_or_that_agents_files_deny() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[&FILES[..], &[(".cursorignore", "vaul?\nb/c/*")]].concat());
    tree.link(".env", "a/other");
    assert_eq!(build(&config(&tree)).unwrap().check(), Ok(4));
    let for_model = Grep { skip_agent_ignored: true, ..Grep::new("damson") };
    let (reader, _) = Counts::engine(&Config { update_cache: false, ..config(&tree) });
    assert_eq!(reader.grep(&for_model), tree.engine().grep(&for_model));

    let index = build(&Config { agent_ignore: AgentIgnore::Deny, ..config(&tree) }).unwrap();
    assert_eq!(index.check(), Ok(2));
    let manifest = fs::read(index.location().join("manifest")).unwrap();
    assert!(!String::from_utf8_lossy(&manifest).contains("vault"));
}

#[test]
fn it_holds_nothing_from_outside_its_root_or_from_gits_own_files() {
    let tree = Tree::new(&[FILES[0], ("../other/file", "apple"), (".git/notes", "a token")]);
    let config = Config { allow: vec![tree.path("../other")], ..config(&tree) };
    let (engine, counts) = Counts::engine(&config);
    let request = Grep { paths: vec![".git".into(), tree.path("../other")], ..Grep::new("quince") };
    engine.grep(&request).unwrap();
    engine.warm(None, None).unwrap();
    assert_eq!(counts.of(|| engine.grep(&request)).1, 0, "they are indexed in memory");
    assert_eq!(StoredIndex::find(&tree.path("../cache"), &config.root).unwrap().check(), Ok(1));
}

#[test]
fn the_index_of_a_directory_that_has_gone_can_be_found_and_is_cleared_away() {
    let tree = Tree::new(&FILES);
    for dir in ["a", "b"] {
        build(&Config { root: tree.path(dir), ..config(&tree) }).unwrap();
    }
    fs::remove_dir_all(tree.path("a")).unwrap();
    let are_found = || {
        ["a", "b"].map(|dir| StoredIndex::find(&tree.path("../cache"), &tree.path(dir)).is_some())
    };
    assert_eq!(are_found(), [true, true]);
    StoredIndex::remove_orphans(&tree.path("../cache"));
    assert_eq!(are_found(), [false, true]);
}

#[test]
fn a_call_cannot_read_an_index_that_lies_inside_its_root() {
    let tree = Tree::new(&FILES);
    let config = Config { index_dir: Some(tree.path("the [cache]")), ..config(&tree) };
    let manifest = build(&config).unwrap().location().join("manifest");
    let request = Grep { paths: vec![manifest], ..Grep::new("vault") };
    let error = Engine::with_config(config).unwrap().grep(&request).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Denied);
}

#[test]
fn no_damage_to_any_byte_is_believed() {
    let tree = Tree::new(&FILES[..2]);
    let index = build(&config(&tree)).unwrap();
    for file in files_of(&index) {
        let whole = fs::read(&file).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1 << (at % 8);
            for bytes in [&flipped[..], &whole[..at]] {
                fs::write(&file, bytes).unwrap();
                assert!(index.check().is_err(), "{file:?}, byte {at}");
            }
            fs::write(&file, flipped).unwrap();
            let (engine, _) = Counts::engine(&Config { update_cache: false, ..config(&tree) });
            assert_eq!(paths(&engine.grep(&Grep::new("quince")).unwrap()), ["a/hit"]);
        }
        fs::write(&file, whole).unwrap();
    }
}

#[test]
fn a_damaged_index_or_one_of_another_version_is_built_again() {
    let spoilers: [fn(&Path, Vec<u8>); 4] = [
        |file, _| fs::remove_file(file).unwrap(),
        |file, bytes| fs::write(file, &bytes[..bytes.len() / 2]).unwrap(),
        |file, bytes| fs::write(file, [&[!bytes[0]], &bytes[1..]].concat()).unwrap(),
        |file, mut bytes| {
            let version = bytes.len() - 8;
            bytes[version] += 1;
            fs::write(file, bytes).unwrap();
        },
    ];
    for (number, spoil) in spoilers.into_iter().enumerate() {
        for is_manifest in [false, true] {
            let tree = Tree::new(&[("hit", "quince"), ("other", "apple")]);
            let index = build(&config(&tree)).unwrap();
            let file =
                files_of(&index).into_iter().find(|it| it.ends_with("manifest") == is_manifest);
            spoil(file.as_ref().unwrap(), fs::read(file.as_ref().unwrap()).unwrap());
            let message = index.check().unwrap_err().to_string();
            assert_eq!(message.contains("another version"), number == 3, "{message}");
            assert_eq!(opened_by_search(&config(&tree), "quince"), 2);

            assert_eq!(build(&config(&tree)).unwrap().check(), Ok(2));
            assert_eq!(opened_by_search(&config(&tree), "quince"), 1);
            assert_eq!(files_of(&index).len(), 2);
        }
    }
}

#[test]
fn an_index_of_version_1_is_not_used_but_what_it_denied_stays_out() {
    let tree = Tree::new(&[("a/hit", "quince"), ("a/other", "apple"), ("a/denied", "damson")]);
    let index = build(&Config { deny: vec!["denied".into()], ..config(&tree) }).unwrap();
    for file in files_of(&index) {
        let mut bytes = fs::read(&file).unwrap();
        let version = bytes.len() - 8;
        bytes[version] = 1;
        fs::write(file, bytes).unwrap();
    }
    assert_eq!(opened_by_search(&config(&tree), "quince"), 3);
    assert_eq!(build(&Config { root: tree.path("a"), ..config(&tree) }).unwrap().check(), Ok(2));
}

#[test]
fn an_index_that_cannot_be_written_fails_no_search() {
    let tree = Tree::new(&FILES);
    let (engine, counts) = Counts::engine(&config(&tree));
    engine.warm(None, None).unwrap();
    let index = StoredIndex::find(&tree.path("../cache"), &tree.path("")).unwrap();
    let removed = index.clone().remove();
    // Wine 8 keeps a deleted file in its directory while that file is open.
    // The error is then ERROR_DIR_NOT_EMPTY.
    let is_kept = removed.as_ref().is_err_and(|it| it.to_string().ends_with("(os error 145)"));
    if !available_or_noted(
        fossick_testing::must_not_skip() || !is_kept,
        "the deletion of open files",
    ) {
        return;
    }
    removed.unwrap();
    tree.write("a/other", "quince, and longer");
    assert!(engine.warm(None, None).unwrap_err().to_string().contains("cannot be stored"));
    let (found, opened, _) = counts.of(|| engine.grep(&Grep::new("quince")).unwrap());
    assert_eq!((paths(&found), opened), (vec!["a/hit".into(), "a/other".into()], 2));
    assert!(engine.status().stored_index.reason.is_some() && !index.location().exists());
}

#[test]
#[cfg(target_os = "linux")]
fn tmpfs_is_indexed_only_if_stamps_are_trusted() {
    let (root, cache) = (tempfile::tempdir_in("/dev/shm").unwrap(), Tree::new(&[]));
    fs::write(root.path().join("hit"), "quince").unwrap();
    fs::write(root.path().join("other"), "apple").unwrap();
    let trusting = Config { root: root.path().into(), ..config(&cache) };
    let exact = Config { trust_stamps: false, ..trusting.clone() };
    assert!(build(&exact).unwrap_err().to_string().contains("trust_stamps"));
    build(&trusting).unwrap();
    assert_eq!([opened_by_search(&trusting, "quince"), opened_by_search(&exact, "quince")], [1, 2]);
}
