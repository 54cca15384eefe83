//! The serde forms of requests and results. The packages' tests cover them field by field.

use std::time::Duration;

use fossick::{Case, Config, Grep, ReadFile, Region};
use serde_json::{from_value, json, to_value};

use crate::Project;

#[test]
fn a_request_takes_the_defaults_for_what_is_left_out_and_refuses_the_unknown() {
    let grep: Grep =
        from_value(json!({"patterns": ["k"], "case": "smart", "timeout": 0.5})).unwrap();
    assert_eq!((grep.case, grep.timeout), (Case::Smart, Some(Duration::from_millis(500))));
    assert!(grep.match_ranges);
    let read: ReadFile = from_value(json!({"path": "a", "region": [1, 2, 3, 4]})).unwrap();
    assert_eq!((read.limit, read.region), (1000, Some(Region::from([1, 2, 3, 4]))));
    assert!(from_value::<Grep>(json!({"pattern": "k"})).is_err());
}

#[test]
fn settings_without_a_root_make_no_engine() {
    let config: Config = from_value(json!({})).unwrap();
    assert!(fossick::Engine::with_config(config).is_err());
}

#[cfg(unix)]
#[test]
fn a_path_that_is_not_utf8_survives() {
    use std::os::unix::ffi::OsStrExt;
    let request = ReadFile::new(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    let copy: ReadFile = from_value(to_value(&request).unwrap()).unwrap();
    assert_eq!(copy.path, request.path);
}

#[test]
fn matches_are_indexes_of_the_text() {
    let project = Project::new(&[("a", "é😀 kiwi")]);
    let found = project.tools().engine().grep(&Grep::new("kiwi")).unwrap();
    assert_eq!(to_value(&found).unwrap()["files"][0]["lines"][0]["matches"], json!([[3, 7]]));
    let for_javascript = to_value(found.files[0].with_utf16_indexes()).unwrap();
    assert_eq!(for_javascript["lines"][0]["matches"], json!([[4, 8]]));
}
