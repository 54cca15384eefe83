//! The links between the manual's pages.

use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

/// The anchors that GitHub gives the headings of a page.
fn anchors(page: &Path) -> Vec<String> {
    let text = read_to_string(page).unwrap();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    Vec::from_iter(headings.map(|heading| {
        let mut anchor = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        anchor.retain(|char| char.is_alphanumeric() || matches!(char, '-' | '_'));
        anchor
    }))
}

fn pages() -> Vec<PathBuf> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries = |dir| read_dir(checkout.join(dir)).unwrap().map(|entry| entry.unwrap().path());
    let mut pages = vec![checkout.join("README.md"), checkout.join("CHANGELOG.md")];
    pages.extend(entries("docs").filter(|path| path.extension().is_some_and(|it| it == "md")));
    pages.extend(entries("crates").map(|dir| dir.join("DESIGN.md")).filter(|path| path.exists()));
    pages
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    let (mut checked, mut broken) = (0, Vec::new());
    for page in pages() {
        for rest in read_to_string(&page).unwrap().split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if link.starts_with("https://") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.clone() } else { page.parent().unwrap().join(file) };
            let has_anchor = || anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor);
            if !target.exists() || !has_anchor() {
                broken.push(format!("{}: {link}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
    assert_eq!(broken, Vec::<String>::new());
}
