//! Whether a file is source, a test or a document, as far as its path tells.

use std::path::Path;

/// What a file is for. A reader who looks for code wants them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PathRole {
    Source,
    Test,
    /// Prose or data, whose definitions are headings or keys.
    Document,
}

const DOCUMENT_EXTENSIONS: [&str; 8] =
    ["md", "markdown", "mdx", "json", "jsonc", "yaml", "yml", "toml"];
/// The words that mark a test, in a file's name or as the last word of a directory's.
const TEST_WORDS: [&str; 12] = [
    "test",
    "tests",
    "spec",
    "specs",
    "mock",
    "mocks",
    "e2e",
    "testdata",
    "fixtures",
    "conftest",
    "unittest",
    "selftests",
];

impl PathRole {
    pub(crate) fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        if DOCUMENT_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) {
            return Self::Document;
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut dirs = path.parent().into_iter().flatten();
        if stem.starts_with("test_")
            || ends_with_test_word(&stem)
            || dirs.any(|dir| ends_with_test_word(&dir.to_string_lossy()))
        {
            return Self::Test;
        }
        Self::Source
    }
}

/// Whether `name` is such as `tests`, `__tests__`, `conn_test`, `conn.spec` or `ConnTests`.
fn ends_with_test_word(name: &str) -> bool {
    let name = name.trim_end_matches('_');
    let last_word = name.rsplit(['.', '_', '-']).next().unwrap_or(name);
    TEST_WORDS.iter().any(|word| last_word.eq_ignore_ascii_case(word))
        || name.ends_with("Test")
        || name.ends_with("Tests")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_way_to_name_a_test() {
        let roles = [
            (PathRole::Source, "src/latest.rs contest/a.go src/testament.py attests/Conn.java"),
            (
                PathRole::Test,
                "conn_test.go test_conn.py a.spec.ts src/__tests__/a.js tests/a.rs \
                 src/test/java/Conn.java ConnTest.kt App.Tests/Conn.cs spec/a.rb",
            ),
            (PathRole::Document, "README.md tests/a.json .github/ci.YML"),
        ];
        for (role, paths) in roles {
            for path in paths.split_whitespace() {
                assert_eq!(PathRole::of(Path::new(path)), role, "{path}");
            }
        }
    }
}
