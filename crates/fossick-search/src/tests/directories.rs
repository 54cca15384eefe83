//! Listing one directory.

use super::tree::{Tree, engine_with_hook};
use crate::Placeholder;
use crate::sys::HookPoint;

#[test]
fn a_listing_is_the_same_cold_warm_and_watched_and_is_never_stale() {
    let tree = Tree::new(&[(".gitignore", "out"), ("a", "k"), ("d/e/f", "k"), ("out/g", "k")]);
    let modes = tree.modes();
    let list = || {
        let listed =
            modes.agreed(&"the root", |engine| engine.list_directory("".as_ref(), None, None));
        let entries = listed.unwrap().entries.into_iter();
        entries.map(|entry| (entry.ignored, entry.files, entry.size)).collect::<Vec<_>>()
    };
    let mut expected = [
        (false, Some(1), None),
        (true, None, None),
        (false, None, Some(3)),
        (false, None, Some(1)),
    ];
    assert_eq!(list(), expected);
    tree.write("a", "kiwi");
    expected[3].2 = Some(4);
    assert_eq!(list(), expected);
}

#[test]
fn a_directory_that_cannot_be_read_does_not_pass_for_an_empty_one() {
    let tree = Tree::new(&[("d/a", ""), ("d/locked/b", ""), ("locked/c", "")]);
    let engine = engine_with_hook(&tree.config(), |point, path| {
        if point == HookPoint::OpenDir && path.ends_with("locked") {
            return Err(std::io::ErrorKind::PermissionDenied.into());
        }
        Ok(())
    });
    let listed = engine.list_directory("".as_ref(), None, None).unwrap();
    let entries = listed.entries.iter().map(|entry| (entry.files, entry.placeholder));
    assert!(entries.eq([(Some(1), None), (None, Some(Placeholder::Unreadable))]));
    let unlisted = listed.uncounted.unlisted_directories().iter().map(|(path, _)| path);
    assert!(unlisted.eq(["locked", "d/locked"].map(std::path::Path::new)));
}
