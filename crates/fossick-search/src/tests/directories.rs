//! Listing one directory.

use super::tree::Tree;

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
