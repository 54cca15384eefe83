//! One key and its value, read with errors that name the key alone.

use serde_json::{Map, Value};

use super::Variables;

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) key: &'a str,
    pub(super) value: &'a Value,
}

impl<'a> Setting<'a> {
    pub(super) fn new(key: &'a str, value: &'a Value) -> Self {
        Self { key, value }
    }

    /// The key in lower case without separators, so that `excludeTools` equals `exclude_tools`.
    pub(super) fn normal_key(self) -> String {
        self.key.replace(['_', '-'], "").to_lowercase()
    }

    /// Such as `"_comment": "…"` or `"$schema": "…"`.
    pub(super) fn is_comment(self) -> bool {
        self.key.starts_with(['_', '$', '/', '#']) && self.value.is_string()
    }

    pub(super) fn boolean(self) -> Result<bool, String> {
        self.value.as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub(super) fn object(self) -> Result<&'a Map<String, Value>, String> {
        self.value.as_object().ok_or_else(|| self.must_be("an object"))
    }

    /// A string, with its variables expanded.
    pub(super) fn string(self, variables: &Variables) -> Result<String, String> {
        let text = self.value.as_str().ok_or_else(|| self.must_be("a string"))?;
        variables.expand(text).map_err(|why| format!("`{}` {why}", self.key))
    }

    /// A list of strings, with their variables expanded.
    pub(super) fn strings(self, variables: &Variables) -> Result<Vec<String>, String> {
        match self.value.as_array() {
            Some(items) if items.iter().all(Value::is_string) => {
                items.iter().map(|item| Self::new(self.key, item).string(variables)).collect()
            }
            _ => Err(self.must_be("a list of strings")),
        }
    }

    pub(super) fn must_be(self, expected: &str) -> String {
        format!("`{}` must be {expected}", self.key)
    }

    /// For a setting that restricts, or may, in a way that we cannot honour.
    pub(super) fn unsupported(self) -> String {
        format!("`{}` may be a restriction, and fossick cannot apply it", self.key)
    }
}
