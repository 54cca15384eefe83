//! Nothing in a tree may hang a search, or cost it the other results.

use std::path::Path;
use std::process::Command;

use fossick_testing::has_links;

use super::tree::{Tree, by_path, engine_with_hook, lines, listed, paths, within};
use crate::sys::HookPoint;
use crate::{ErrorKind, Grep, SkipReason};

fn make_fifo(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[test]
#[cfg(unix)]
fn fifos_and_sockets_are_skipped_whether_walked_or_named() {
    let tree = Tree::new(&[("z", "kiwi")]);
    make_fifo(&tree.path("fifo"));
    let _socket = std::os::unix::net::UnixListener::bind(tree.path("socket")).unwrap();
    for request in [Grep::new("kiwi"), within(&["fifo", "socket", "z"], "kiwi")] {
        let found = tree.grep(request);
        assert_eq!(
            (paths(&found), found.report.skipped.count(SkipReason::Special)),
            (vec!["z".into()], 2)
        );
    }
    let read = super::tree::read(&tree.engine(), "fifo");
    assert_eq!(read.unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
#[cfg(unix)]
fn fifos_and_devices_that_pose_as_ignore_files_are_not_read() {
    let tree = Tree::new(&[("d/a", "kiwi"), (".git/info/x", "")]);
    for name in ["../.ignore", ".gitignore", ".git/info/exclude", "d/.git"] {
        make_fifo(&tree.path(name));
    }
    tree.link("d/.ignore", "/dev/zero");
    let found = tree.grep(Grep::new("kiwi"));
    assert_eq!(
        (paths(&found), found.report.skipped.count(SkipReason::IgnoreFile)),
        (vec!["d/a".into()], 5)
    );
}

#[test]
fn a_linked_ignore_file_applies() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("rules", "a"), ("a", "kiwi"), ("b", "kiwi")]);
    tree.link(".gitignore", "rules");
    assert_eq!(paths(&tree.grep(Grep::new("kiwi"))), ["b"]);
}

#[test]
fn link_loops_are_counted_and_not_followed() {
    if !has_links() {
        return;
    }
    let tree = Tree::new(&[("d/a", "kiwi")]);
    [("d/up", ".."), ("ping", "pong"), ("pong", "ping")]
        .iter()
        .for_each(|(at, to)| tree.link(at, to));
    let found = tree.grep(Grep::new("kiwi"));
    assert_eq!(
        (paths(&found), found.report.skipped.count(SkipReason::Symlink)),
        (vec!["d/a".into()], 3)
    );
    assert_eq!(
        tree.engine().grep(&within(&["ping"], "k")).unwrap_err().kind(),
        ErrorKind::Unreadable
    );
    assert_eq!(listed(&tree.modes(), &by_path(&["ping/*", "d/up/d/up/**/a"])), ["d/up/d/up/d/a"]);
}

#[test]
fn files_that_change_between_the_listing_and_the_read_cost_only_themselves() {
    let names = ["gone", "grown", "now-dir", "now-fifo", "shrunk", "z"];
    let tree = Tree::new(&names.map(|name| (name, "kiwi 1\nkiwi 2\n")));
    let engine = engine_with_hook(&tree.config(), |point, path| {
        match path
            .file_name()
            .filter(|_| point == HookPoint::OpenFile)
            .and_then(|name| name.to_str())
        {
            Some("gone") => std::fs::remove_file(path),
            Some("grown") => std::fs::write(path, "\n".repeat(100_000) + "kiwi"),
            Some("now-dir") => std::fs::remove_file(path).and_then(|()| std::fs::create_dir(path)),
            Some("now-fifo") if cfg!(windows) => std::fs::remove_file(path),
            Some("now-fifo") => std::fs::remove_file(path).map(|()| make_fifo(path)),
            Some("shrunk") => std::fs::write(path, "kiwi"),
            _ => Ok(()),
        }
    });
    let found = engine.grep(&Grep::new("kiwi")).unwrap();
    assert_eq!(lines(&found), ["grown:100001:kiwi", "shrunk:1:kiwi", "z:1:kiwi 1", "z:2:kiwi 2"]);
    assert_eq!(found.report.skipped.iter().map(|(_, count)| count).sum::<u64>(), 3);
}

#[test]
fn a_path_longer_than_the_system_takes_is_searched() {
    let (tree, name) = (Tree::new(&[("top/a", "kiwi")]), "d".repeat(100));
    // The limit is 260 characters on Windows, and 4,096 bytes on Linux, where Wine runs too.
    let depth = if cfg!(windows) { 5 } else { 60 };
    // Built from the inside out, so that no call sees a long path.
    for _ in 0..depth {
        std::fs::rename(tree.path("top"), tree.path(&name)).unwrap();
        std::fs::create_dir(tree.path("top")).unwrap();
        std::fs::rename(tree.path(&name), tree.path("top").join(&name)).unwrap();
    }
    assert_eq!(
        paths(&tree.grep(Grep::new("kiwi"))),
        [format!("top/{}a", format!("{name}/").repeat(depth))]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_found_and_can_be_named() {
    let name =
        Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"\xFF/\xFE.c"));
    let tree = Tree::new(&[]);
    tree.write(name, "kiwi");
    assert_eq!(
        tree.grep(Grep { globs: vec!["?.c".into()], ..Grep::new("kiwi") }).files[0].path,
        name
    );
    assert_eq!(
        tree.grep(Grep { paths: vec![name.into()], ..Grep::new("kiwi") }).files[0].path,
        name
    );
}
